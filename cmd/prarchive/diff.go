package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/story"
)

type diffOptions struct {
	*app
	push, approver string
}

func (a *app) diffCommand() *cobra.Command {
	o := &diffOptions{app: a}
	command := &cobra.Command{
		Use:   "diff OWNER/REPO#N",
		Short: "Print a pull request's patch, or what its author changed between two versions",
		Long: "Print what `sync --git` has archived. A difference between two versions leaves out upstream's work. " +
			"It needs no mirror.",
		Example: `  prarchive diff owner/repo#12
  prarchive diff owner/repo#12 --push 2
  prarchive diff owner/repo#12 --since-approval LOGIN`,
		Args: exactlyOne("name one pull request, as owner/repo#N or by its URL"),
		RunE: a.action(o.run),
	}
	command.Flags().StringVar(&o.push, "push", "",
		"what one force-push changed: its `NUMBER` from 1, its github_id, the hash that it brought, or \"last\"")
	command.Flags().StringVar(&o.approver, "since-approval", "",
		"all that changed since the last approval by this `LOGIN`, of this hash or with this github_id; or \"last\"")
	command.MarkFlagsMutuallyExclusive("push", "since-approval")
	onlyOnce(command, "push", "since-approval")
	return command
}

func (o *diffOptions) run(ctx context.Context, arguments []string) error {
	return o.withStory(ctx, arguments[0], "", func(s *story.Story) error {
		switch {
		case o.push != "":
			return o.printPush(s)
		case o.approver != "":
			return o.printSinceApproval(s)
		case len(s.Patches) == 0:
			return fmt.Errorf("the archive has no patch of %s. "+
				"`prarchive sync %s --git` reads it, unless it is empty or gone", s.Ref, s.Repo)
		}
		for _, p := range s.Patches {
			if err := o.printDiff(p.Text()); err != nil {
				return err
			}
		}
		return nil
	})
}

// printDiff leaves the text as it is for a file or a pipe, so that it can be applied.
func (o *diffOptions) printDiff(diff string) error {
	if o.outWidth > 0 {
		lines := story.Lines(diff)
		for i, line := range lines {
			lines[i] = o.paintDiff(line) + "\n"
		}
		diff = strings.Join(lines, "")
	}
	_, err := io.WriteString(o.out, diff)
	return err
}

func startsHash(sha, start string) bool { return len(start) >= 6 && strings.HasPrefix(sha, start) }

func (o *diffOptions) printPush(s *story.Story) error {
	pushes := slices.DeleteFunc(s.Timeline, func(e story.Entry) bool { return e.Kind != model.ForcePushed })
	for i, e := range slices.Backward(pushes) {
		if slices.Contains([]string{"last", fmt.Sprint(i + 1), fmt.Sprint(e.ID)}, o.push) ||
			startsHash(e.Subject, o.push) {
			return o.printBetween(s, e.Before, e.Subject)
		}
	}
	return fmt.Errorf("%s has %s, and %q is none of them. `prarchive show` lists them", s.Ref,
		counted(len(pushes), "force-push"), o.push)
}

func (o *diffOptions) printSinceApproval(s *story.Story) error {
	for _, a := range slices.Backward(s.Approvals) {
		if o.approver == "last" || strings.EqualFold(a.Approver, strings.TrimPrefix(o.approver, "@")) ||
			strings.HasSuffix(a.Anchor, "-"+o.approver) || startsHash(a.SHA, o.approver) {
			return o.printBetween(s, a.SHA, s.Head)
		}
	}
	return fmt.Errorf("%s has no approval that matches %q. `prarchive show` lists them", s.Ref, o.approver)
}

func (o *diffOptions) printBetween(s *story.Story, before, after string) error {
	i := slices.IndexFunc(s.Interdiffs, func(d model.Interdiff) bool { return d.Before == before && d.After == after })
	switch {
	case before == "":
		return errors.New("the archive does not know which commit came before, so there is nothing to compare")
	case before == after:
		o.say("Nothing has changed: the head is still %s.", story.Short(after))
		return nil
	case i < 0:
		return fmt.Errorf("%s and %s have not been compared. `prarchive sync %s --git` does that", story.Short(before),
			story.Short(after), s.Repo)
	case s.Interdiffs[i].Failure != "":
		return errors.New(s.Interdiffs[i].Failure)
	}
	o.say("From %s to %s: %s.", story.Short(before), story.Short(after), story.ChangeWords(s.Interdiffs[i].Change))
	return o.printDiff(s.Interdiffs[i].Diff)
}
