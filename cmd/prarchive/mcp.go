package main

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/cmd/prarchive/mcp"
	"github.com/prarchive/prarchive/store/read"
)

func (a *app) mcpCommand() *cobra.Command {
	var tools mcp.Tools
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Give an agent why, search, show, report, query and schema as tools",
		Long: `Speak the Model Context Protocol on standard input and output. The tools only read, also during a sync.
The agent can read every repository of the archive, private ones too.`,
		Example: `  claude mcp add prarchive -- prarchive mcp --db /path/to/prarchive.db`,
		Args:    cobra.NoArgs,
		RunE: a.action(func(ctx context.Context, _ []string) error {
			if tools.TimeLimit <= 0 {
				return usagef("--query-time must be more than 0")
			}
			return a.reading(ctx, func(archive *read.Archive) error {
				tools.Asker = asker(archive, "", tools.GitCache)
				return tools.Server(programVersion()).Run(ctx, &sdk.StdioTransport{})
			})
		}),
	}
	command.Flags().BoolVar(&tools.History, "history", false, "also give what was deleted, edited away or pushed away")
	command.Flags().DurationVar(&tools.TimeLimit, "query-time", 10*time.Second, "stop a query after this `DURATION`")
	gitCacheFlag(command, &tools.GitCache)
	return command
}
