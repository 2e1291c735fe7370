package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/tabular"
)

// choice is a flag with a fixed set of values.
type choice[T ~string] struct {
	value   *T
	allowed []T
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return strings.Join(c.names(), "|") }

func (c choice[T]) Set(text string) error {
	if !slices.Contains(c.allowed, T(strings.ToLower(text))) {
		return fmt.Errorf("choose one of %s", strings.Join(c.names(), ", "))
	}
	*c.value = T(strings.ToLower(text))
	return nil
}

func (c choice[T]) names() []string {
	names := make([]string, len(c.allowed))
	for i, value := range c.allowed {
		names[i] = string(value)
	}
	return names
}

func choiceFlag[T ~string](command *cobra.Command, value *T, name string, allowed []T, usage string) {
	c := choice[T]{value, allowed}
	command.Flags().Var(c, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp)) // It fails only for a flag that does not exist.
}

// duration is a flag for a length of time that also takes days and weeks.
type duration time.Duration

var longUnits = regexp.MustCompile(`^(\d{1,5})([dw])$`)

func (s *duration) Type() string { return "DURATION" }

func (s *duration) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

func (s *duration) Set(text string) error {
	if match := longUnits.FindStringSubmatch(text); match != nil {
		days, _ := strconv.Atoi(match[1]) // The pattern allows at most five digits.
		if match[2] == "w" {
			days *= 7
		}
		text = fmt.Sprintf("%dh", days*24)
	}
	d, err := time.ParseDuration(strings.Replace(text, "min", "m", 1))
	if err != nil || d < 0 {
		return errors.New("write a length of time such as 90s, 50m, 36h or 30d")
	}
	*s = duration(d)
	return nil
}

// byteSize is a flag for the size of an attachment.
type byteSize int64

func (s *byteSize) Type() string { return "SIZE" }

func (s *byteSize) String() string {
	if *s == 0 {
		return "0"
	}
	return strings.ReplaceAll(humanize.IBytes(uint64(*s)), " ", "")
}

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > store.MaxUpload {
		return fmt.Errorf("write a size such as 500KB or 25MiB, up to %s", new(byteSize(store.MaxUpload)))
	}
	*s = byteSize(size)
	return nil
}

// timeFlag is a flag for a point in time. With end set, a day, a month or a year stands for its last second.
type timeFlag struct {
	time *model.Time
	end  bool
}

func (m timeFlag) String() string { return string(*m.time) }
func (m timeFlag) Type() string   { return "TIME" }

var longAgo = regexp.MustCompile(`^(\d{1,4})(m|mo|y)$`)

func (m timeFlag) Set(text string) error {
	if match := longAgo.FindStringSubmatch(strings.ToLower(text)); match != nil {
		months, _ := strconv.Atoi(match[1]) // The pattern allows at most four digits.
		switch match[2] {
		case "m":
			return fmt.Errorf("that could be months or minutes. Write %[1]dmo or %[1]dmin", months)
		case "y":
			months *= 12
		}
		*m.time = model.TimeOf(time.Now().AddDate(0, -months, 0))
		return nil
	}
	var ago duration
	if text != "0" && ago.Set(text) == nil {
		*m.time = model.TimeOf(time.Now().Add(-time.Duration(ago)))
		return nil
	}
	first, last, ok := model.ParsePeriod(text)
	if !ok {
		return errors.New("write a date (2026-02-27), a time in UTC (2026-02-27T18:04:05Z) or how long ago (12h, 30d, 6mo, 1y)")
	}
	if *m.time = first; m.end {
		*m.time = last
	}
	return nil
}

// rowFlags are the flags of every command that prints rows.
type rowFlags struct {
	format  tabular.Format
	raw     bool
	guarded int
}

func (f *rowFlags) add(command *cobra.Command) {
	f.format = tabular.Table
	choiceFlag(command, &f.format, "format", tabular.Formats, "how to write the rows")
	command.Flags().BoolVar(&f.raw, "raw", false, "in CSV and TSV, do not guard texts that a spreadsheet would run as formulas")
}

func (f *rowFlags) writer(c console) tabular.Writer {
	return tabular.New(c.out, f.format, tabular.Options{Raw: f.raw, Width: c.outWidth, Guarded: &f.guarded})
}

func (c console) sayGuarded(count int) {
	if count > 0 {
		c.say("An apostrophe was put before %s that a spreadsheet would run as a formula. --raw leaves texts as they are.", counted(count, "text"))
	}
}

const gitCacheVariable = "PRARCHIVE_GIT_CACHE"

func gitCacheFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "git-cache", os.Getenv(gitCacheVariable), "the `DIR` of git's mirrors (default $PRARCHIVE_GIT_CACHE, else one in your cache folder)")
}

// exactlyOne is cobra.ExactArgs(1), with a message that says what to do.
func exactlyOne(advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, arguments []string) error {
		if len(arguments) != 1 {
			return errors.New(advice)
		}
		return nil
	}
}

func checkPeriod(since, until model.Time) error {
	if until != "" && since > until {
		return usagef("--since (%s) is after --until (%s)", since, until)
	}
	return nil
}

// single is a flag that refuses a second value.
type single struct {
	pflag.Value
	given bool
}

func (s *single) Set(text string) error {
	if s.given {
		return errors.New("it can be given only once. Run the command once for each")
	}
	s.given = true
	return s.Value.Set(text)
}

// onlyOnce is for flags that choose what a command acts on. Someone who repeats one means both values, and would get the last alone.
func onlyOnce(command *cobra.Command, names ...string) {
	for _, name := range names {
		flag := command.Flags().Lookup(name)
		flag.Value = &single{Value: flag.Value}
	}
}

// noEmptyFlags is for a command that destroys. An empty value usually comes from a shell variable that was not set,
// and without its flag the command would act on something else.
func noEmptyFlags(command *cobra.Command, _ []string) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if strings.Trim(flag.Value.String(), "@ ") == "" {
			err = fmt.Errorf("--%s is empty, so nothing was changed. Give it a value, or leave it out", flag.Name)
		}
	})
	return err
}
