package protocol

// Class is the kind of value that a Field holds.
type Class uint8

// The classes of field.
const (
	ClassNumber   Class = iota // Int and SetInt
	ClassBytes                 // Bytes and SetBytes
	ClassText                  // Bytes and SetBytes, in UTF-8
	ClassCBOR                  // Bytes and SetBytes; may hold secrets
	ClassPCM                   // PCM
	ClassEntries               // Entries
	ClassReadings              // Readings
)

// Field gives access by name to one field of a message, for layouts and for
// tools that treat all types alike. Only the functions of its Class are set,
// and they take only messages of the field's own type.
type Field struct {
	Name  string
	Class Class
	// Size is the length of a ClassBytes field that has a fixed one, else 0.
	Size int
	// Wraps marks a counter, which wraps to fit its width where other numbers saturate.
	Wraps bool

	Int      func(Message) int64
	SetInt   func(Message, int64)
	Bytes    func(Message) []byte
	SetBytes func(Message, []byte)
	PCM      func(Message) *[]int16
	Entries  func(Message) *[]Entry
	Readings func(Message) *[]Reading

	// Table names a number's codes. It is nil for a plain number.
	Table func(*Profile) *Table

	// present says whether an optional field is on the wire; nil for all others.
	present func(Message) *bool
	// valueName is what a layout calls the value of each entry.
	valueName string
}

// In reports whether m holds this field. Only the last two of HELLO can be absent.
func (f *Field) In(m Message) bool { return f.present == nil || *f.present(m) }

type integer interface {
	~int | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

func number[M Message, N integer](name string, at func(M) *N) *Field {
	return &Field{
		Name:   name,
		Int:    func(m Message) int64 { return int64(*at(m.(M))) },
		SetInt: func(m Message, value int64) { *at(m.(M)) = N(value) },
	}
}

func counter[M Message, N integer](name string, at func(M) *N) *Field {
	field := number(name, at)
	field.Wraps = true
	return field
}

func (f *Field) namedBy(table func(*Profile) *Table) *Field {
	f.Table = table
	return f
}

func stated(table *Table) func(*Profile) *Table {
	return func(*Profile) *Table { return table }
}

// optional marks one of the fields that revision 1.2 appends to HELLO.
func (f *Field) optional() *Field {
	f.present = func(m Message) *bool { return &m.(*Hello).HasHardware }
	return f
}

func array[M Message](name string, size int, at func(M) []byte) *Field {
	return &Field{
		Name: name, Class: ClassBytes, Size: size,
		Bytes: func(m Message) []byte { return at(m.(M)) },
		SetBytes: func(m Message, value []byte) {
			target := at(m.(M))
			clear(target[copy(target, value):])
		},
	}
}

func blob[M Message](name string, class Class, at func(M) *[]byte) *Field {
	return &Field{
		Name: name, Class: class,
		Bytes:    func(m Message) []byte { return *at(m.(M)) },
		SetBytes: func(m Message, value []byte) { *at(m.(M)) = value },
	}
}

func text[M Message](name string, at func(M) *string) *Field {
	return &Field{
		Name: name, Class: ClassText,
		Bytes:    func(m Message) []byte { return []byte(*at(m.(M))) },
		SetBytes: func(m Message, value []byte) { *at(m.(M)) = string(value) },
	}
}

func audio[M Message](at func(M) *[]int16) *Field {
	return &Field{Name: "pcm", Class: ClassPCM, PCM: func(m Message) *[]int16 { return at(m.(M)) }}
}
