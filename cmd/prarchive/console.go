package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/cli/go-gh/v2/pkg/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prarchive/prarchive/store/tabular"
)

// console is where text goes: data to out, progress and messages to messages.
type console struct {
	in            io.Reader
	out, messages io.Writer
	outWidth      int // 0 unless out is a terminal
	colours       bool
	live          bool // messages is a terminal that can redraw a line
	typing        bool // in is a terminal
}

func newConsole() console {
	terminal, dumb := term.FromEnv(), os.Getenv("TERM") == "dumb"
	c := console{
		in: os.Stdin, out: os.Stdout, messages: os.Stderr, colours: terminal.IsColorEnabled() && !dumb,
		live: term.IsTerminal(os.Stderr) && !dumb, typing: term.IsTerminal(os.Stdin),
	}
	if terminal.IsTerminalOutput() {
		width, _, _ := terminal.Size() // A terminal that tells no size gets the usual one.
		c.outWidth = cmp.Or(max(width, 0), 80)
	}
	return c
}

// input gives standard input as a reader that fails once ctx ends, since a read of the real one cannot be interrupted.
func (c console) input(ctx context.Context) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(writer, c.in)
		writer.CloseWithError(err)
	}()
	return reader
}

// say writes a message. It may quote a server or a file, so anything that a terminal would obey is replaced.
func (c console) say(format string, values ...any) {
	_, _ = fmt.Fprintln(c.messages, tabular.Printable(fmt.Sprintf(format, values...)))
}

// print writes a line of data.
func (c console) print(format string, values ...any) {
	_, _ = fmt.Fprintln(c.out, tabular.Printable(fmt.Sprintf(format, values...)))
}

func printJSON[T any](c console, value T) error {
	encoded, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true),
		json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = c.out.Write(append(tabular.Inert(encoded), '\n'))
	return err
}

// counted gives "1 gap" or "1,308 gaps".
func counted(n int, noun string) string { return english.Plural(n, noun, "") }

func thousands(n int) string { return humanize.Comma(int64(n)) }
