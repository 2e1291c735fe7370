package store

import (
	"slices"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/revert"
)

const revertPulls = `
	SELECT repo, number, coalesce(title, ''), coalesce(head_ref, ''), coalesce(merge_sha, ''), coalesce(hashes, ''),
	       coalesce(created_at, ''), coalesce(landed_at, ''), revert_claims
	FROM _pulls`

func revertPull(p *revert.Pull) args {
	return args{&p.Repo, &p.Number, &p.Title, &p.HeadRef, &p.MergeSHA, &p.Hashes, &p.CreatedAt, &p.LandedAt, fromJSON(&p.Claims)}
}

func resolveReverts(s *session) error {
	claimants, err := all(s, revertPulls+` WHERE revert_claims IS NOT NULL ORDER BY +repo, number`, nil, revertPull)
	if err != nil {
		return err
	}
	if err := s.exec(`DELETE FROM _reverts`); err != nil || len(claimants) == 0 {
		return err
	}
	names, err := currentNames(s)
	if err != nil {
		return err
	}
	index := revert.NewIndex(claimants, names)
	if err := each(s, revertPulls, nil, revertPull, index.Offer); err != nil {
		return err
	}
	for _, l := range index.Resolve() {
		err := s.exec(`
			INSERT INTO _reverts VALUES (?, nullif(?, 0), nullif(?, ''), nullif(?, ''), nullif(?, 0), nullif(?, ''), ?, ?, ?, ?, nullif(?, ''))`,
			l.By.Repo, l.By.Number, l.SHA, l.Of.Repo, l.Of.Number, l.OfSHA, l.Landed, l.Partial, l.Standing, l.Evidence, l.At)
		if err != nil {
			return err
		}
	}
	return nil
}

func currentNames(s *session) (map[string]string, error) {
	repos, err := repoStates(s)
	names := map[string]string{}
	for _, r := range repos {
		for _, former := range r.Former {
			names[strings.ToLower(former)] = r.Name
		}
	}
	for _, r := range repos {
		names[strings.ToLower(r.Name)] = r.Name
	}
	return names, err
}

// revertChain gives the links that a pull request is part of, and those that lead on from them, in order of time.
func revertChain(s *session, ref model.Ref) (chain []revert.Link, err error) {
	const longest = 50
	for reached, i := []model.Ref{ref}, 0; i < len(reached) && i < longest; i++ {
		links, err := all(s, `
			SELECT repo, coalesce(number, 0), coalesce(sha, ''), coalesce(reverted_repo, ''), coalesce(reverted_number, 0),
			       coalesce(reverted_sha, ''), landed, partial, standing, evidence, coalesce(occurred_at, '')
			FROM _reverts WHERE repo = ?1 AND number = ?2 OR reverted_repo = ?1 AND reverted_number = ?2`,
			args{reached[i].Repo, reached[i].Number}, func(l *revert.Link) args {
				return args{&l.By.Repo, &l.By.Number, &l.SHA, &l.Of.Repo, &l.Of.Number, &l.OfSHA, &l.Landed, &l.Partial, &l.Standing, &l.Evidence, &l.At}
			})
		if err != nil {
			return nil, err
		}
		for _, l := range links {
			if slices.Contains(chain, l) {
				continue
			}
			chain = append(chain, l)
			for _, next := range []model.Ref{l.By, l.Of} {
				if next.Number != 0 && !l.Partial && !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
	}
	slices.SortStableFunc(chain, func(a, b revert.Link) int { return strings.Compare(string(a.At), string(b.At)) })
	return chain, nil
}
