package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/cmd/prarchive/web"
	"github.com/prarchive/prarchive/store/read"
)

type serveOptions struct {
	*app
	addr     string
	hosts    []string
	gitCache string
}

func (a *app) serveCommand() *cobra.Command {
	o := &serveOptions{app: a}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Browse the archive in a web browser, offline",
		Long: "Serve read-only pages. They load nothing from elsewhere, and work while a sync runs. " +
			"There is no sign-in.",
		Example: `  prarchive serve
  prarchive serve --addr 127.0.0.1:9000
  prarchive serve --addr :8080 --allow-host archive.example.com`,
		Args: cobra.NoArgs,
		RunE: a.action(o.run),
	}
	command.Flags().StringVar(&o.addr, "addr", "127.0.0.1:8080", "listen on this `HOST:PORT`; port 0 takes a free one")
	command.Flags().StringSliceVar(&o.hosts, "allow-host", nil,
		"also answer to this host `NAME`, besides localhost and IP addresses")
	gitCacheFlag(command, &o.gitCache)
	return command
}

func (o *serveOptions) run(ctx context.Context, _ []string) error {
	host, _, err := net.SplitHostPort(o.addr)
	if err != nil {
		return usagef("--addr needs a host and a port, such as 127.0.0.1:8080")
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		listener, err := net.Listen("tcp", o.addr)
		if err != nil {
			return fmt.Errorf("%w. Choose another address with --addr", err)
		}
		o.say("Serving %s at http://%s/ (Ctrl-C stops it)", o.path(), listener.Addr())
		if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
			o.say("There is no sign-in: whoever can reach this port can read the whole archive.")
		}
		server := &http.Server{Handler: web.New(archive, append(o.hosts, host), o.gitCache),
			ReadHeaderTimeout: 10 * time.Second}
		defer context.AfterFunc(ctx, func() { _ = server.Close() })()
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return ctx.Err()
	})
}
