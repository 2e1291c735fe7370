package verify

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/checks"
	"github.com/prarchive/prarchive/store/model"
)

// checkUnits is on the high side of what the checks of so many pull requests cost. They share queries.
func checkUnits(pulls int) int { return 2 + pulls/2 }

// mostHeads is how many of a pull request's heads have their checks compared.
const mostHeads = 5

// checkChecks reads the checks of each pull request's last heads.
func (v *verifier) checkChecks(ctx context.Context, r *repo, pulls []compared) error {
	var heads []model.Head
	byNumber := map[int]compared{}
	for _, p := range pulls {
		byNumber[p.Number] = p
		for _, sha := range lastHeads(p.stored) {
			heads = append(heads, model.Head{Number: p.Number, SHA: sha})
		}
	}
	reader := checks.Reader{Client: v.client, Repo: r.live, Got: func(got checks.Result) error {
		p := byNumber[got.Head.Number]
		if got.Err != nil {
			return v.failed(ctx, p.ref(), fmt.Errorf("its checks: %w", got.Err))
		}
		for _, f := range p.compareChecks(got) {
			v.addFinding(p.ref(), f)
		}
		return nil
	}}
	return checks.ReadGraphQL(ctx, v.client, checks.Batch{Reader: &reader, Heads: heads})
}

func lastHeads(r *model.Record) (heads []string) {
	all := []string{r.Pull.HeadSHA}
	for _, it := range slices.Backward(r.Items) {
		if it.Kind == model.ForcePushed {
			all = append(all, it.Subject, it.Prior)
		}
	}
	for _, sha := range all {
		if sha != "" && !slices.Contains(heads, sha) && len(heads) < mostHeads {
			heads = append(heads, sha)
		}
	}
	return heads
}

// compareChecks looks for each check that GitHub still has. Those that it has deleted are no difference.
func (p compared) compareChecks(got checks.Result) (found []finding) {
	type result struct {
		kind        model.CheckKind
		id          int64
		name, state string
	}
	have := map[result]bool{}
	for _, c := range p.stored.Checks {
		if c.SHA == got.Head.SHA {
			have[result{c.Kind, c.ID, c.Name, c.State}] = true
		}
	}
	counts := map[Class]int{}
	for _, c := range got.Checks {
		if !have[result{c.Kind, c.ID, model.CleanText(c.Name), c.State}] {
			counts[p.classOfCheck(got.Head.SHA, c)]++
		}
	}
	for _, class := range slices.Sorted(maps.Keys(counts)) {
		found = append(found, finding{
			class, fmt.Sprintf("%d of the checks of %.7s are not in the archive as GitHub shows them", counts[class],
				got.Head.SHA), " --full",
		})
	}
	return found
}

func (p compared) classOfCheck(sha string, c model.Check) Class {
	class := p.missing(slices.Contains(p.asked, scrape.Checks) && sha == p.stored.Pull.HeadSHA)
	readAt := p.stored.LastAPIRead()
	if i := slices.IndexFunc(p.stored.CheckReads, func(read model.CheckRead) bool { return read.SHA == sha }); i >= 0 {
		class, readAt = Loss, p.stored.CheckReads[i].WholeAt
		if readAt == 0 {
			return Gap
		}
	}
	if c.CompletedAt == "" || c.CompletedAt > readAt.Time().Add(-eventDelay) {
		return Change
	}
	return class
}
