package plaintext

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Hidden stands in for a secret.
const Hidden = "(hidden)"

const (
	// secretName matches the end of the name of a flag, a variable or a key whose value is a secret.
	secretName = `(?:pass(?:word|wd|phrase)(?:[-_]\w+)*|secret|token|(?:api|access|secret)[-_]?key|(?:\b|_)(?:pass|pw|psk)|\w[-_.]pwd|(?-i:-pwd|[a-z](?:Pass|Pwd?)))`
	// quotedValue matches a string in quotes of either kind.
	quotedValue = `'((?:'\\''|[^'])+)'|"((?:[^"\\]|\\.)+)"`
	// secretValue matches one word of a shell line.
	secretValue = `(?:` + quotedValue + `|((?:[^\s'"\\;&|]|\\.)+))`
	// secretFlag matches a flag whose next word is a secret.
	secretFlag = `(?:^|\s)--?(?:[\w.-]*` + secretName + `|pwd)`
)

var (
	// passwordPatterns find passwords. In each match, the one group that took part is the password.
	passwordPatterns = []*regexp.Regexp{
		// A URL's login. If the text is no more than the URL, the password may hold anything.
		regexp.MustCompile(`^(?:[\w.-]+=)?[\w+]+://[^\s/:]*:(.+)@|\w*://[^\s/:]*:([^\s"]+)@|https?://([^\s/:@]+)@`),
		regexp.MustCompile(`(?:^|[\s=])[\w.+@-]+:([^\s/"][^\s"]*)@[\w\[{]`),
		// NAME=VALUE. If the text is no more than that, the value may hold anything.
		regexp.MustCompile(`(?i)^-[\w.-]*` + secretName + `=(.+)|^\w*` + secretName + `=([^\s'"]+)$|(?:` + secretName + `|[?&](?:key|sig|auth))=` + secretValue),
		regexp.MustCompile(`(?i)` + secretFlag + `[ \t]+` + secretValue + `|` + secretName + `"\s*:\s*"((?:[^"\\]|\\.)+)"`),
		// NAME: VALUE, as a header or a key of a map, but not in the middle of a sentence.
		regexp.MustCompile(`(?i)(?:^|['"{,=]|-H|--header)\s*[\w.-]*` + secretName + `['"]?:[ \t]*(?:` + quotedValue + `|([^\s'"?,{}][^\s'",}]*))`),
		regexp.MustCompile(`(?i:authorization:\s*(?:bearer|basic|token)|x-api-key:)\s*([^\s'"]+)|(?:^|\s)(?:-u|--user|--auth)[ =]['"]?[^\s:]+:([^\s'"]+)|mosquitto_.*\s-P\s+` + secretValue),
	}
	// passwordHints is a quick test: text that holds none of them cannot match a pattern.
	passwordHints    = []string{"@", "pass", "pw", "psk", "secret", "token", "key", "sig", "auth", "-u", "mosquitto_"}
	endsInSecretFlag = regexp.MustCompile(`(?i)` + secretFlag + `$`)
	// wholeSetting matches one word that is NAME=VALUE or NAME: VALUE, whose value may hold anything.
	wholeSetting = regexp.MustCompile(`(?is)^(?:--(?:env|header)=)?([\w.-]*` + secretName + `(?:=|:\s*))(.+)`)
	// takesShellLine matches a flag whose next word is a whole shell line.
	takesShellLine = regexp.MustCompile(`^-[a-z]*c$|-cmd$`)
	// endsInOtherName matches a name that only says where or how a password is given, and a test's verdict.
	endsInOtherName = regexp.MustCompile(`(?i:pass(?:word|wd|phrase)[\w-]*[-_](?:file|path|dir|stdin|env|var|cmd|command|prompt|length|required))\W*$|^\s*PASS:\s*$`)
	// reference matches what a shell or isaac-sim replaces, which is no secret itself.
	reference = regexp.MustCompile(`^(?:\$[A-Z_][A-Z0-9_]*|\$?\{\w+\}|\$\(.*)$`)
)

// Passwords returns the passwords and tokens that the words of a command hold:
// in a URL's login, or as the value of a flag, variable or header that is named
// like one. A word may be a whole shell line.
func Passwords(words ...string) (passwords []string) {
	for i, word := range words {
		for _, at := range findPasswords(word) {
			password := word[at[0]:at[1]]
			passwords = append(passwords, password)
			if decoded, err := url.PathUnescape(password); err == nil && decoded != password {
				passwords = append(passwords, decoded)
			}
		}
		if setting := wholeSetting.FindStringSubmatch(word); setting != nil && i > 0 && !takesShellLine.MatchString(words[i-1]) &&
			isPassword(setting[1], setting[2]) && !slices.Contains(passwords, setting[2]) {
			passwords = append(passwords, setting[2])
		}
		if i == 0 || !strings.HasPrefix(words[i-1], "-") || word == "" || strings.HasPrefix(word, "--") || !isPassword(words[i-1], word) {
			continue
		}
		switch flag := words[i-1]; {
		case endsInSecretFlag.MatchString(flag), flag == "-P" && slices.ContainsFunc(words[:i], isMosquittoClient):
			passwords = append(passwords, word)
		case flag == "-u" || flag == "--user" || flag == "--auth":
			if _, password, _ := strings.Cut(word, ":"); password != "" {
				passwords = append(passwords, password)
			}
		}
	}
	return passwords
}

// isPassword rules out a value that is no secret, though the name before it is like one's.
func isPassword(before, value string) bool {
	return !endsInOtherName.MatchString(before) && !reference.MatchString(value)
}

func isMosquittoClient(word string) bool { return strings.Contains(word, "mosquitto_") }

// findPasswords returns the start and end of each password that passwordPatterns find in text.
func findPasswords(text string) (spans [][2]int) {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(passwordHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return nil
	}
	for _, pattern := range passwordPatterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for at := range slices.Chunk(match[2:], 2) {
				if at[0] >= 0 && isPassword(text[match[0]:at[0]], text[at[0]:at[1]]) {
					spans = append(spans, [2]int(at))
				}
			}
		}
	}
	return spans
}

// findKnown returns the start and end of each place where text holds password.
// A short one must stand alone, since it would be found by chance inside words.
func findKnown(text, password string) (spans [][2]int) {
	const standsAloneFrom, anywhereFrom = 3, 6
	if password == "" || len(password) < standsAloneFrom && text != password {
		return nil
	}
	isInWord := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for end := 0; strings.Contains(text[end:], password); {
		start := end + strings.Index(text[end:], password)
		if end = start + len(password); len(password) >= anywhereFrom || !isInWord(start-1) && !isInWord(end) {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// SplitAtPasswords cuts text into parts, of which those at odd indexes are
// passwords: those that Passwords would find, and the known ones.
func SplitAtPasswords(text string, known ...string) (parts []string) {
	spans := findPasswords(text)
	for _, password := range known {
		spans = append(spans, findKnown(text, password)...)
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	done := 0
	for _, at := range spans {
		if at[0] >= done {
			parts = append(parts, text[done:at[0]], text[at[0]:at[1]])
		} else if at[1] > done { // it overlaps the last one
			parts[len(parts)-1] += text[done:at[1]]
		}
		done = max(done, at[1])
	}
	return append(parts, text[done:])
}

// Redact replaces the passwords that SplitAtPasswords finds with Hidden.
func Redact(text string, known ...string) string {
	parts := SplitAtPasswords(text, known...)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = Hidden
	}
	return strings.Join(parts, "")
}
