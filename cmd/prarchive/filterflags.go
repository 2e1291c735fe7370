package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/target"
	"github.com/prarchive/prarchive/store/read"
)

// filterFlags are the flags that choose pull requests. Each has the name of its qualifier.
type filterFlags struct {
	values, excluded map[string]*[]string
	qualifiers       []string
}

var filterUsage = map[string]string{
	"repo":    "only this `OWNER/REPO`",
	"owner":   "only the repositories of this `OWNER`",
	"author":  "only pull requests by this `LOGIN`",
	"base":    "only pull requests into this `BRANCH`",
	"label":   "only pull requests that have this `LABEL`",
	"path":    "only pull requests that change this file or folder; the `PATH` may have * and ?",
	"release": "only pull requests that were first released in this `TAG`",
}

// addFilters gives a command --filter, and the flags of some qualifiers.
func (f *filterFlags) addFilters(command *cobra.Command, keys ...string) {
	f.values = map[string]*[]string{}
	for _, key := range keys {
		f.values[key] = command.Flags().StringArray(key, nil, filterUsage[key])
	}
	command.Flags().StringArrayVar(&f.qualifiers, "filter", nil,
		"only pull requests that match these `QUALIFIERS`, such as 'is:merged -label:docs' (see 'prarchive help "+
			"filters')")
}

// addExclusions gives a command flags such as --exclude-label.
func (f *filterFlags) addExclusions(command *cobra.Command, keys ...string) {
	f.excluded = map[string]*[]string{}
	for _, key := range keys {
		f.excluded[key] = command.Flags().StringArray("exclude-"+key, nil,
			strings.Replace(filterUsage[key], "only", "leave out", 1))
	}
}

// filter takes the targets that the command was given too. Those, --repo and --owner all add to one another.
func (f *filterFlags) filter(targets ...string) (filter read.Filter, err error) {
	for _, key := range slices.Sorted(maps.Keys(f.values)) {
		values := *f.values[key]
		if key == "repo" || key == "owner" {
			targets = append(targets, slices.DeleteFunc(values, func(value string) bool { return value == "" })...)
		} else if err := filter.Add(key, values...); err != nil {
			return nil, usageError{err}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(f.excluded)) {
		if err := filter.Exclude(key, *f.excluded[key]...); err != nil {
			return nil, usageError{err}
		}
	}
	parsed, err := parseTargets(targets, target.Parse)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(parsed))
	for i, t := range parsed {
		names[i] = t.String()
	}
	if err := filter.Add("repo", names...); err != nil {
		return nil, usageError{err}
	}
	if err := filter.AddOnlyQualifiers(strings.Join(f.qualifiers, " ")); err != nil {
		return nil, usageError{err}
	}
	return filter, nil
}

// filtersTopic is a page of help, and no command.
func filtersTopic() *cobra.Command {
	var lines []string
	for _, key := range read.QualifierKeys() {
		lines = append(lines, strings.TrimRight("  "+key+":"+strings.Join(read.Choices(key), "|"), " "))
	}
	return &cobra.Command{
		Use:   "filters",
		Short: "How to choose pull requests with qualifiers",
		Long: `The command search, the flag --filter and the web pages take qualifiers as GitHub's search does.

  is:merged label:bug label:ui     all of them must hold
  label:bug,ui                     one of the values must
  -author:app/dependabot           a minus excludes
  label:"help wanted"              quotes keep a value together
  merged:2026-01..2026-03          also merged:2026, merged:>=2026-02-27 and merged:>30d

These exist:
` + strings.Join(lines, "\n"),
	}
}

func isPull(name string) bool { return strings.Contains(name, "#") }
