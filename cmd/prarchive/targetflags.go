package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
)

// targetFlags gives the flags that a target remembers, tied to its options. The command line, a target that is named
// again and status all go through them, so each has to give a String that its Set takes.
func targetFlags(o *syncstate.TargetOptions) *pflag.FlagSet {
	flags := pflag.NewFlagSet("target", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Var(sinceFlag{timeFlag{&o.Since, model.Period.From}}, "since",
		"add only pull requests updated since a date, or as long ago as 30d; or all")
	flags.BoolVar(&o.NoForks, "no-forks", o.NoForks, "leave out an owner's forks")
	flags.BoolVar(&o.NoArchived, "no-archived", o.NoArchived, "leave out an owner's archived repositories")
	for _, step := range scrape.Steps {
		flags.VarPF(stepFlag{step, o}, step.Flag, "", step.Usage).NoOptDefVal = "true"
	}
	flags.Var((*byteSize)(&o.MaxAttachment), "max-attachment",
		"fetch no attachment that is larger than this (default "+new(byteSize(syncstate.DefaultMaxAttachment)).
			String()+")")
	flags.Var(shard{o}, "shard", "take only this job's share of the repositories, such as 2/8")
	return flags
}

// withFlags changes those options for which a flag was given.
func (o *syncOptions) withFlags(t syncstate.TargetOptions) syncstate.TargetOptions {
	targetFlags(&t).VisitAll(func(flag *pflag.Flag) {
		if given := o.flags.Lookup(flag.Name); given.Changed {
			_ = flag.Value.Set(given.Value.String()) // The same flag has already taken that value.
		}
	})
	if o.excludeNone {
		t.Exclude = nil
	}
	t.Exclude = slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Exclude, o.filters.Exclude))))
	return t
}

// spellOptions gives the flags that would set a target's options.
func spellOptions(o syncstate.TargetOptions) string {
	var words []string
	unset := targetFlags(&syncstate.TargetOptions{})
	targetFlags(&o).VisitAll(func(flag *pflag.Flag) {
		value := flag.Value.String()
		switch value {
		case unset.Lookup(flag.Name).Value.String():
		case flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name, value)
		}
	})
	for _, pattern := range o.Exclude {
		words = append(words, "--exclude", pattern)
	}
	return strings.Join(words, " ")
}

// stepFlag is the switch of a step.
type stepFlag struct {
	step    scrape.Step
	options *syncstate.TargetOptions
}

func (s stepFlag) Type() string     { return "bool" }
func (s stepFlag) IsBoolFlag() bool { return true }
func (s stepFlag) String() string   { return strconv.FormatBool(s.step.Flagged(*s.options)) }

func (s stepFlag) Set(text string) error {
	given, err := strconv.ParseBool(text)
	s.step.SetFlag(s.options, given)
	return err
}

// shard is the flag that takes one of several shares.
type shard struct{ *syncstate.TargetOptions }

func (s shard) Type() string { return "I/N" }

func (s shard) String() string {
	if s.Shards == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Shard, s.Shards)
}

func (s shard) Set(text string) error {
	_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &s.Shard, &s.Shards)
	if err != nil || s.Shard < 1 || s.Shard > s.Shards {
		return errors.New("write which of how many, counting from 1, such as 2/8")
	}
	return nil
}

// sinceFlag is a timeFlag that can also take a remembered time back.
type sinceFlag struct{ timeFlag }

func (s sinceFlag) String() string { return cmp.Or(s.timeFlag.String(), "all") }

func (s sinceFlag) Set(text string) error {
	if strings.EqualFold(text, "all") {
		*s.time = ""
		return nil
	}
	return s.timeFlag.Set(text)
}
