package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/internal/plaintext"
)

// repeatedFlags writes the flags that the user gave, as they could be typed
// again: all but --seed and leftOut, and with no password in --mqtt.
func repeatedFlags(cmd *cobra.Command, profile *profileFlag, mqtt *mqttFlags, leftOut ...string) (words []string) {
	add := func(name string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, "--"+name, value)
			}
		}
	}
	leftOut = append(leftOut, "seed", "profile", "mqtt", "mqtt-user")
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch list, isList := flag.Value.(pflag.SliceValue); {
		case slices.Contains(leftOut, flag.Name):
		case isList:
			add(flag.Name, list.GetSlice()...)
		case flag.Value.Type() == "bool":
			words = append(words, "--"+flag.Name+strings.TrimSuffix("="+flag.Value.String(), "=true"))
		default:
			add(flag.Name, flag.Value.String())
		}
	})
	if target, _ := mqtt.target(); target != nil {
		add("mqtt", target.URL())
		add("mqtt-user", target.Username)
	}
	add("profile", profile.path()) // it may have come from the environment
	return words
}

// commandLine writes a command for a POSIX shell. Where a word holds the
// broker's password, as a host's URL or flag may, it has the variable instead.
func commandLine(command []string, seed uint64, rest []string, mqtt *mqttFlags) string {
	words := slices.Concat([]string{"isaac-sim"}, command, []string{"--seed", strconv.FormatUint(seed, 10)}, rest)
	target, _ := mqtt.target()
	if target == nil || target.Password == "" {
		return plaintext.ShellLine(words)
	}
	password := regexp.MustCompile(`(?:^|[:= ])(` + regexp.QuoteMeta(target.Password) + `)(?:$|[@ ])`)
	for i, word := range words {
		words[i] = ""
		for at := password.FindStringSubmatchIndex(word); at != nil; at = password.FindStringSubmatchIndex(word) {
			words[i] += plaintext.ShellWord(word[:at[2]]) + `"$` + passwordVariable + `"`
			word = word[at[3]:]
		}
		words[i] += plaintext.ShellWord(word)
	}
	return strings.Join(words, " ")
}
