package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/store/read"
	"github.com/prarchive/prarchive/store/schema"
)

const maxSQL = 1 << 20

type queryOptions struct {
	*app
	rowFlags
	file   string
	params []string
}

func (a *app) queryCommand() *cobra.Command {
	o := &queryOptions{app: a}
	command := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Ask the archive a question in SQL",
		Long: "Run one SQL statement, given as an argument, in a file, or on standard input. It can only read.\n" +
			"Besides SQLite's own functions it has median(X), percentile(X, 90) and X REGEXP 'pattern'.\n" +
			"\n`prarchive schema` explains the views, which are " +
			strings.Join(schema.Views(), ", ") + ".",
		Example: `  prarchive query "SELECT author, count(*) FROM prs GROUP BY 1 ORDER BY 2 DESC LIMIT 10"
  prarchive query "SELECT * FROM timeline WHERE number = :n" --param n=12 --format jsonl
  prarchive query --file audit.sql --format csv > audit.csv`,
		Args: cobra.ArbitraryArgs,
		RunE: a.action(o.run),
	}
	o.add(command)
	command.Flags().StringVarP(&o.file, "file", "f", "", "read the SQL from this `FILE`; - is standard input")
	command.Flags().StringArrayVar(&o.params, "param", nil, "give :NAME a value, as `NAME=VALUE`; may be repeated")
	onlyOnce(command, "file")
	return command
}

func (o *queryOptions) run(ctx context.Context, arguments []string) error {
	params, err := parseParams(o.params)
	if err != nil {
		return err
	}
	query, err := o.statement(ctx, arguments)
	if err != nil {
		return err
	}
	if strings.TrimSpace(query) == "" {
		return usagef(`there is no SQL. Give it in quotes, as in: prarchive query "SELECT count(*) FROM prs"`)
	}
	return o.reading(ctx, func(archive *read.Archive) error {
		return o.printQuery(ctx, o.console, archive, query, params)
	})
}

func (f *rowFlags) printQuery(
	ctx context.Context, c console, archive *read.Archive, query string, params []read.Param,
) error {
	defer func() { c.sayGuarded(f.guarded) }()
	out := f.writer(c)
	if err := archive.Query(ctx, query, params, out); err != nil {
		return err
	}
	return out.Close()
}

func (o *queryOptions) statement(ctx context.Context, arguments []string) (string, error) {
	switch {
	case len(arguments) > 1 || len(arguments) == 1 && o.file != "":
		return "", usagef("give one statement: in quotes, so that the shell leaves it in one piece, or with --file")
	case len(arguments) == 1 && arguments[0] != "-":
		return arguments[0], nil
	case o.file != "" && o.file != "-":
		query, err := readText(o.file, maxSQL)
		if err != nil {
			return "", fmt.Errorf("cannot read the SQL in %s: %w", o.file, withoutPath(err))
		}
		return query, nil
	case o.typing && len(arguments) == 0 && o.file == "":
		return "", nil
	}
	query, err := decode.ReadText(o.input(ctx), maxSQL)
	if errors.Is(err, decode.ErrTooLarge) {
		return "", fmt.Errorf("cannot read the SQL: %w", err)
	}
	return string(query), err
}

// parseParams takes a value for a number only if nothing is lost that way. So 007, and a hash such as 12e4567, stay
// texts.
func parseParams(pairs []string) ([]read.Param, error) {
	var params []read.Param
	for _, pair := range pairs {
		name, text, ok := strings.Cut(pair, "=")
		name = strings.TrimLeft(name, ":@$")
		if !ok || name == "" {
			return nil, usagef("--param %q needs the form NAME=VALUE", pair)
		}
		param := read.Param{Name: name, Value: text}
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && strconv.FormatInt(n, 10) == text {
			param.Value = n
		} else if f, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") &&
			strconv.FormatFloat(f, 'f', -1, 64) == text {
			param.Value = f
		}
		params = append(params, param)
	}
	return params, nil
}
