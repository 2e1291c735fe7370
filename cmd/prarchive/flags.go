package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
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
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(c.names(), cobra.ShellCompDirectiveNoFileComp))
}

// duration is a flag for a length of time that also takes days and weeks.
type duration time.Duration

func (s *duration) Type() string { return "DURATION" }

func (s *duration) String() string {
	if *s == 0 {
		return "0"
	}
	return time.Duration(*s).String()
}

func (s *duration) Set(text string) error {
	d, err := model.ParseDuration(text)
	*s = duration(d)
	return err
}

// byteSize is a flag for the size of an attachment.
type byteSize int64

func (s *byteSize) Type() string { return "SIZE" }

func (s *byteSize) String() string {
	if *s == 0 {
		return "0"
	}
	short := strings.ReplaceAll(humanize.IBytes(uint64(*s)), " ", "")
	if size, err := humanize.ParseBytes(short); err == nil && size == uint64(*s) {
		return short
	}
	return fmt.Sprint(int64(*s), "B")
}

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > store.MaxUpload {
		return fmt.Errorf("write a size such as 500KB or 25MiB, up to %s", new(byteSize(store.MaxUpload)))
	}
	*s = byteSize(size)
	return nil
}

// timeFlag is a flag for a point in time.
type timeFlag struct {
	time *model.Time
	pick func(model.Period) model.Time // which second a day, a month or a year stands for
}

func (m timeFlag) String() string { return string(*m.time) }
func (m timeFlag) Type() string   { return "TIME" }

func (m timeFlag) Set(text string) error {
	p, err := model.ParseMoment(text, time.Now())
	if err == nil {
		*m.time = m.pick(p)
	}
	return err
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
	command.Flags().BoolVar(&f.raw, "raw", false,
		"in CSV and TSV, do not guard texts that a spreadsheet would run as formulas")
}

func (f *rowFlags) writer(c console) tabular.Writer {
	return tabular.New(c.out, f.format, tabular.Options{Raw: f.raw, Width: c.outWidth, Guarded: &f.guarded})
}

func (c console) sayGuarded(count int) {
	if count > 0 {
		c.say("An apostrophe was put before %s that a spreadsheet would run as a formula. "+
			"--raw leaves texts as they are.", counted(count, "text"))
	}
}

const gitCacheVariable = "PRARCHIVE_GIT_CACHE"

func gitCacheFlag(command *cobra.Command, dir *string) {
	command.Flags().StringVar(dir, "git-cache", os.Getenv(gitCacheVariable),
		"the `DIR` of git's mirrors (default $PRARCHIVE_GIT_CACHE, else one in your cache folder)")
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

// addPeriodFlags adds --since and --until.
func addPeriodFlags(command *cobra.Command, p *model.Period) {
	command.Flags().Var(timeFlag{&p.Since, model.Period.From}, "since", "from this date on, or from as long ago as 30d")
	command.Flags().Var(timeFlag{&p.Until, model.Period.To}, "until", "up to this date, the whole day included")
}

func checkPeriod(p model.Period) error {
	if p.Check() != nil {
		return usagef("--since (%s) is after --until (%s)", p.Since, p.Until)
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

// onlyOnce refuses a flag that is given twice. The user means both values, and the flag would keep only the last.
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
