package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"botaudit/internal/config"
	"botaudit/internal/spell"
)

// commandsByJob are the commands for words that people try in their place.
var commandsByJob = map[string]string{
	"audit": "crawl", "scan": "crawl", "export": "report", "compare": "diff", "test": "check", "validate": "lint", "list": "runs",
	"version": "--version",
}

// unknownCommand says what to type in place of a first argument that is no command.
func unknownCommand(root *cobra.Command, word string) error {
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	meant, edits := spell.Nearest(word, names)
	switch owners := commandsWithFlag(root, word); {
	case strings.ContainsAny(word, "./:"): // not repeated, since a URL may hold a password
		return errors.New("name a command first, as in `botaudit crawl URL` or `botaudit lint FILE`; `botaudit --help` lists them")
	case commandsByJob[word] != "":
		return fmt.Errorf("unknown command %q; did you mean `botaudit %s`?", word, commandsByJob[word])
	case owners != nil:
		return fmt.Errorf("unknown command %q; --%s is a flag of %s", word, word, strings.Join(owners, ", "))
	case edits <= 2: // as when two letters are swapped
		return fmt.Errorf("unknown command %q; did you mean `botaudit %s`?", word, meant)
	}
	return fmt.Errorf("unknown command %q; `botaudit --help` lists the commands", word)
}

// checkCommandName refuses a command line whose first word, or whose help topic, is no command.
func checkCommandName(root *cobra.Command, args []string) error {
	if len(args) > 1 && args[0] == "help" {
		args = args[1:]
	}
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	// The shell's completion requests are commands that cobra adds later.
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return nil
	}
	if _, _, err := root.Find(args[:1]); err != nil {
		return unknownCommand(root, args[0])
	}
	return nil
}

func commandsWithFlag(root *cobra.Command, flag string) (names []string) {
	for _, cmd := range root.Commands() {
		if cmd.Flags().Lookup(flag) != nil {
			names = append(names, cmd.Name())
		}
	}
	return names
}

func explainFlagError(cmd *cobra.Command, err error) error {
	var (
		unknown *pflag.NotExistError
		invalid *pflag.InvalidValueError
	)
	switch {
	case errors.As(err, &unknown):
		if advice := insteadOfFlag(cmd, unknown); advice != "" {
			return fmt.Errorf("%w; %s", err, advice)
		}
	case errors.As(err, &invalid):
		if wanted, isBuiltIn := config.TypeName(invalid.GetFlag()); isBuiltIn {
			return fmt.Errorf("--%s: %q is not a valid %s", invalid.GetFlag().Name, invalid.GetValue(), wanted)
		}
	}
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

// insteadOfFlag says what an unknown flag may have been meant to be, if anything comes near.
func insteadOfFlag(cmd *cobra.Command, unknown *pflag.NotExistError) string {
	typed := unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" { // a long name after one dash
		typed, _, _ = strings.Cut(letters, "=")
	}
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	if owners := commandsWithFlag(cmd.Root(), typed); owners != nil && !slices.Contains(names, typed) {
		return "it is a flag of " + strings.Join(owners, ", ")
	}
	meant, isSlip := spell.Meant(typed, names)
	if longer := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, typed+"-") }); !isSlip && longer >= 0 {
		meant, isSlip = names[longer], true
	}
	if isSlip {
		return "did you mean --" + meant + "?"
	}
	return ""
}

// arguments refuses a wrong number of arguments by showing the right form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && len(args) <= most {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		usage := fmt.Sprintf("usage: %s\nfor example: %s", cmd.UseLine(), example)
		switch {
		case len(args) < least:
			return errors.New(usage)
		case cmd.Flags().Changed("logs"):
			return errors.New("too many arguments; put a glob in quotes, as in --logs 'access.log*', or repeat --logs for each file\n" + usage)
		case cmd.Flags().Changed("bot"), cmd.Flags().Changed("block"), cmd.Flags().Changed("allow"):
			return errors.New("too many arguments; separate bots with commas and no spaces, as in googlebot,gptbot\n" + usage)
		}
		return errors.New("too many arguments\n" + usage)
	}
}
