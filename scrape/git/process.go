// Package git reads a repository's code from a bare mirror, with the system's git.
//
// The mirror is a cache. Nothing is ever checked out, and none of the user's configuration takes part.
// Names from GitHub reach git only on its standard input, or after "--".
package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// minVersion is the first version of git that can merge without a work tree.
var minVersion = []int{2, 38}

// Check gives an error unless a git that is new enough is installed.
func Check(ctx context.Context) error {
	out, err := exec.CommandContext(ctx, "git", "version").Output()
	version := make([]int, 2)
	_, scanErr := fmt.Sscanf(string(out), "git version %d.%d", &version[0], &version[1])
	if err != nil || scanErr != nil {
		return fmt.Errorf("--git needs the program git, which cannot be run (%w). Install it, or sync with --git=false",
			cmp.Or(err, scanErr))
	}
	if slices.Compare(version, minVersion) < 0 {
		return fmt.Errorf("--git needs git %d.%d or later, and this is %s. Upgrade it, or sync with --git=false",
			minVersion[0], minVersion[1], bytes.TrimSpace(out))
	}
	return nil
}

// inherited are the only variables that git gets from the user: how to find programs, and how to reach the network.
var inherited = strings.Fields(`PATH SYSTEMROOT TMPDIR TEMP TMP GIT_EXEC_PATH
	http_proxy https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY
	GIT_SSL_CAINFO GIT_SSL_CAPATH SSL_CERT_FILE SSL_CERT_DIR`)

// nullDevice is git's name for the null device on every system. Some of its builds for Windows refuse NUL.
const nullDevice = "/dev/null"

var settings = []string{
	"core.hooksPath=" + nullDevice, "core.fsmonitor=false",
	"core.quotePath=false", "core.bigFileThreshold=16m", "protocol.version=2",
	"http.followRedirects=false", "http.lowSpeedLimit=1", "http.lowSpeedTime=60",
	// A pack appears whole or not at all, so a killed fetch leaves no commit without its files.
	"fetch.unpackLimit=1",
	// Heads that were fetched by their hash have no ref, and must stay.
	"gc.pruneExpire=never", "gc.cruftPacks=true", "gc.autoDetach=false", "maintenance.autoDetach=false",
}

// protocols allows none to a Clone, for which git would otherwise fetch the objects that a partial one lacks.
func (r Remote) protocols() string {
	switch {
	case r.Local:
		return "file"
	case r.URL == "":
		return "none"
	}
	return "http:https"
}

func (m *Mirror) environment(header string) []string {
	env := []string{
		"GIT_DIR=" + m.dir, "GIT_CONFIG_GLOBAL=" + nullDevice, "GIT_CONFIG_NOSYSTEM=1", "GIT_ATTR_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_LITERAL_PATHSPECS=1", "GIT_ALLOW_PROTOCOL=" + m.remote.protocols(), "LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
	}
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	all := settings
	if header != "" {
		all = append(slices.Clip(all), "http.extraHeader="+header)
	}
	for i, setting := range all {
		key, value, _ := strings.Cut(setting, "=")
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, value))
	}
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(all)))
}

// process is a git that is running.
type process struct {
	ctx       context.Context
	command   *exec.Cmd
	in        io.WriteCloser
	out       *bufio.Reader
	complaint strings.Builder
	stop      context.CancelFunc
}

// Error is git's own complaint.
type Error struct {
	Command, Message string
	Code             int
}

func (e *Error) Error() string { return "git " + e.Command + ": " + e.Message }

// start runs git. The header, if any, goes with its requests.
func (m *Mirror) start(ctx context.Context, header string, arguments ...string) (_ *process, err error) {
	own, stop := context.WithCancel(ctx)
	p := &process{ctx: ctx, command: exec.CommandContext(own, "git", arguments...), stop: stop}
	p.command.Env, p.command.Stderr, p.command.WaitDelay = m.environment(header), &p.complaint, time.Second
	stopWithChildren(p.command)
	var out io.Reader
	if p.in, err = p.command.StdinPipe(); err == nil {
		out, err = p.command.StdoutPipe()
	}
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		stop()
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	p.out = bufio.NewReaderSize(out, 64<<10)
	return p, nil
}

// wait lets git end by itself.
func (p *process) wait() error {
	defer p.stop()
	_ = p.in.Close() // Git may have closed its end already.
	err := p.command.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && p.ctx.Err() == nil {
		return &Error{
			p.command.Args[1], cmp.Or(strings.Join(strings.Fields(p.complaint.String()), " "), exit.Error()),
			exit.ExitCode(),
		}
	}
	return cmp.Or(context.Cause(p.ctx), err)
}

// abandon stops git after a fault in talking to it, and gives what git has to say of that.
func (p *process) abandon(fault error) error {
	if !errors.Is(fault, io.EOF) {
		p.stop()
	}
	if err := p.wait(); errors.Is(fault, io.EOF) && err != nil || p.ctx.Err() != nil {
		return err
	}
	return fault
}

// each runs git with some lines of input, and visits each line that it prints.
func (m *Mirror) each(
	ctx context.Context, header string, input []string, visit func(line string) error, arguments ...string,
) error {
	p, err := m.start(ctx, header, arguments...)
	if err != nil {
		return err
	}
	go func() {
		// If git does not take its input, it says why as it ends.
		for _, line := range input {
			_, _ = io.WriteString(p.in, line+"\n")
		}
		_ = p.in.Close()
	}()
	for {
		line, err := p.out.ReadString('\n')
		if err != nil {
			return p.wait()
		}
		if err := visit(strings.TrimSuffix(line, "\n")); err != nil {
			return p.abandon(err)
		}
	}
}

// lines runs git, and gives what it prints. That is also given with an error.
func (m *Mirror) lines(
	ctx context.Context, header string, input []string, arguments ...string,
) (all []string, err error) {
	err = m.each(ctx, header, input, func(line string) error {
		all = append(all, line)
		return nil
	}, arguments...)
	return all, err
}
