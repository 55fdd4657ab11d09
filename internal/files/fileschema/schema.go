package fileschema

import "maps"

// schema is the part of JSON Schema that we use. Its zero value takes anything.
type schema struct {
	Draft       string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Ref         string `json:"$ref,omitempty"`

	Type    []string `json:"type,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Minimum *float64 `json:"minimum,omitempty"`
	Maximum *float64 `json:"maximum,omitempty"`

	// Editors show these in place of their own words; validators ignore them.
	TypeError    string `json:"errorMessage,omitempty"`
	PatternError string `json:"patternErrorMessage,omitempty"`

	Items    *schema `json:"items,omitempty"`
	MinItems int     `json:"minItems,omitempty"`
	MaxItems int     `json:"maxItems,omitempty"`

	Properties keys     `json:"properties,omitempty"`
	ByPattern  keys     `json:"patternProperties,omitempty"`
	Others     any      `json:"additionalProperties,omitempty"` // false, or a *schema
	Required   []string `json:"required,omitempty"`

	AnyOf []*schema `json:"anyOf,omitempty"`
	AllOf []*schema `json:"allOf,omitempty"`
	OneOf []*schema `json:"oneOf,omitempty"`
	If    *schema   `json:"if,omitempty"`
	Then  *schema   `json:"then,omitempty"`
	Else  *schema   `json:"else,omitempty"`

	Definitions definitions `json:"definitions,omitempty"`
}

// keys gives the schema of each key of a map.
type keys map[string]*schema

// with returns the keys of both.
func (k keys) with(more keys) keys {
	both := keys{}
	maps.Copy(both, k)
	maps.Copy(both, more)
	return both
}

// anyValues gives keys that may hold anything.
func anyValues(names ...string) keys {
	known := keys{}
	for _, name := range names {
		known[name] = anything()
	}
	return known
}

// definitions holds the schemas that are written once and used in many places.
type definitions map[string]*schema

// define refers to a definition, which build makes on first use and may itself refer to.
func (d definitions) define(name string, build func() *schema) *schema {
	if _, defined := d[name]; !defined {
		d[name] = nil
		d[name] = build()
	}
	// Draft 7 ignores what stands beside a $ref, such as a description.
	return &schema{AllOf: []*schema{{Ref: "#/definitions/" + name}}}
}

// doc returns a copy with a description.
func (s *schema) doc(description string) *schema {
	described := *s
	described.Description = description
	return &described
}

func ofType(types ...string) *schema { return &schema{Type: types} }

func anything() *schema { return &schema{} }

func either(choices ...*schema) *schema { return &schema{AnyOf: choices} }

func orEmpty(s *schema) *schema { return &schema{If: ofType("null"), Else: s} }

// openMap is a map that may have keys of the user's own. It may be left empty
// unless a key is required.
func openMap(known keys, required ...string) *schema {
	s := &schema{Type: []string{"object"}, Properties: known, Required: required}
	if required == nil {
		s.Type = append(s.Type, "null")
	}
	return s
}

// closedMap is an openMap with no other keys.
func closedMap(known keys, required ...string) *schema {
	s := openMap(known, required...)
	s.Others = false
	return s
}

func mapOf(value *schema) *schema { return &schema{Type: []string{"object", "null"}, Others: value} }

func listOf(item *schema) *schema { return &schema{Type: []string{"array", "null"}, Items: item} }

func tuple(length int, item *schema) *schema {
	return &schema{Type: []string{"array"}, Items: item, MinItems: length, MaxItems: length}
}

func oneOrList(item *schema) *schema {
	return &schema{If: ofType("array", "null"), Then: listOf(item), Else: item}
}

// mapOr is a map, or else a shorter way to write it.
func mapOr(whole, short *schema) *schema {
	return &schema{If: ofType("object"), Then: whole, Else: short}
}

// exactlyOne requires one of some keys of a map, and no more.
func exactlyOne(s *schema, names ...string) *schema {
	for _, name := range names {
		s.OneOf = append(s.OneOf, &schema{Required: []string{name}})
	}
	return s
}

// when applies the schema then to a map in which the value of key is name.
func when(key, name string, then *schema) *schema {
	return &schema{If: &schema{Properties: keys{key: matching(namePattern(name))}, Required: []string{key}}, Then: then}
}
