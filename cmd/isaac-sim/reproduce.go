package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/isaac-tools/isaac-sim/internal/core/plaintext"
)

// repeatedFlags writes the flags that the user gave, as they could be typed
// again: all but --seed and leftOut, and with no password in --mqtt.
func repeatedFlags(cmd *cobra.Command, mqtt *mqttFlags, leftOut ...string) (words []string) {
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
	add("profile", profilePath(cmd)) // it may have come from the environment
	return words
}

// withHost adds a host command, if there is one, to the flags of a command line.
func withHost(flags, host []string) []string {
	if host == nil {
		return flags
	}
	return slices.Concat(flags, []string{"--"}, host)
}

// commandLine writes a command for a POSIX shell. A variable stands for each password
// in rest: passwordVariable for the broker's, and PASSWORD_1 and so on for others.
func commandLine(command []string, seed uint64, rest []string, mqtt *mqttFlags) string {
	brokerPassword := os.Getenv(passwordVariable)
	if target, _ := mqtt.target(); target != nil {
		brokerPassword = target.Password
	}
	known := append(plaintext.Passwords(rest...), brokerPassword)
	var others []string
	variable := func(password string) string {
		if password == brokerPassword {
			return `"$` + passwordVariable + `"`
		}
		if !slices.Contains(others, password) {
			others = append(others, password)
		}
		return fmt.Sprintf(`"${PASSWORD_%d:?}"`, 1+slices.Index(others, password))
	}
	line := plaintext.ShellLine(slices.Concat([]string{"isaac-sim"}, command, []string{"--seed", strconv.FormatUint(seed, 10)}))
	for _, word := range rest {
		line += " "
		for i, part := range plaintext.SplitAtPasswords(word, known...) {
			if i%2 == 1 {
				line += variable(part)
			} else if part != "" || word == "" {
				line += plaintext.ShellWord(part)
			}
		}
	}
	return line
}
