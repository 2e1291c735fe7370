package read

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/store/db"
)

// rank scores some matches, by their rowids. The best has the lowest score, and words with no index give none.
func (s Search) rank(c *db.Conn, found []match) (ranks, error) {
	scores := ranks{}
	if s.Words == nil || !s.Words.Indexed() {
		return scores, nil
	}
	var rowids []int64
	for _, m := range found {
		rowids = append(rowids, m.rowid)
	}
	type scored struct {
		rowid int64
		score float64
	}
	// Without the plus, FTS5 would weigh the words again for each rowid.
	return scores, db.Each(c, `
		SELECT rowid, bm25(_search, 4, 1) FROM _search(?) WHERE +rowid IN (SELECT value FROM json_each(?))`,
		db.Args{s.Words.FTS(s.AnyWord), db.JSON(&rowids)},
		func(r *scored) db.Args { return db.Args{&r.rowid, &r.score} }, func(r scored) { scores[r.rowid] = r.score })
}

type ranks map[int64]float64

func (r ranks) sort(found []match) {
	slices.SortStableFunc(found, func(a, b match) int { return cmp.Compare(r[a.rowid], r[b.rowid]) })
}

// best takes the first so many matches, and puts the best of those first.
func (s Search) best(c *db.Conn, most int) ([]match, error) {
	query, params := s.matches()
	found, err := db.All(c, fmt.Sprint(query, " LIMIT ", most), params, (*match).fields)
	if err != nil {
		return nil, err
	}
	scores, err := s.rank(c, found)
	scores.sort(found)
	return found, err
}

// phraseFirst puts the texts that have the words in a row before all others.
func (s Search) phraseFirst(c *db.Conn, found []match) ([]match, error) {
	if len(s.Words) < 2 || !s.Words.Indexed() {
		return found, nil
	}
	s.Words = s.Words.asPhrase()
	first, err := s.best(c, MaxRanked)
	exact := map[match]bool{}
	for _, m := range first {
		exact[m] = true
	}
	return append(first, slices.DeleteFunc(found, func(m match) bool { return exact[m] })...), err
}
