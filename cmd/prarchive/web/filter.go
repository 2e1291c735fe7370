package web

import (
	"errors"
	"strings"

	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/read"
)

// period reads the fields since and until, whose names may have a prefix.
func (v *request) period(prefix string) (p model.Period, err error) {
	if p.Since, err = v.moment(prefix+"since", model.Period.From); err != nil {
		return p, err
	}
	if p.Until, err = v.moment(prefix+"until", model.Period.To); err != nil {
		return p, err
	}
	return p, asBadInput(p.Check())
}

// repos gives the owners and the repositories that the page is about, or nil for all.
func (v *request) repos() []string {
	switch {
	case v.repo.Name != "":
		return []string{v.repo.Name}
	case v.field("repo") != "":
		return strings.Fields(strings.ReplaceAll(v.field("repo"), ",", " "))
	}
	return v.links.repos
}

// filter keeps to the page's repositories, and reads the fields that have the names of some qualifiers.
func (v *request) filter(keys ...string) (f read.Filter, err error) {
	if err := f.Add("repo", v.repos()...); err != nil {
		return nil, badInput{err}
	}
	for _, key := range keys {
		var values []string
		for _, value := range v.query[key] {
			values = append(values, strings.TrimSpace(value))
		}
		if err := f.Add(key, values...); err != nil {
			return nil, badInput{err}
		}
	}
	err = f.AddOnlyQualifiers(v.field("filter"))
	return f, asBadInput(err)
}

var (
	states = []string{"open", "draft", "merged", "closed", "gone"}
	// These two have the qualifiers that some fields of a list stand for.
	stateQualifiers = map[string]string{
		"open": "is:open", "draft": "is:open is:draft", "merged": "is:merged", "closed": "is:closed is:unmerged",
		"gone": "is:gone",
	}
	boxQualifiers = map[string]string{"reverted": "is:reverted", "force_pushed": "is:force-pushed"}
)

// search reads the form of a list.
func (v *request) search() (s read.Search, err error) {
	s.Filter, err = v.filter("author", "label", "milestone", "base", "release", "verdict", "checks", "landing",
		"number")
	if err != nil {
		return s, err
	}
	state, known := stateQualifiers[v.field("state")]
	if !known && v.query.Has("state") {
		return s, badInput{errors.New("state is one of " + strings.Join(states, ", "))}
	}
	implied := []string{state}
	for box, qualifier := range boxQualifiers {
		if v.query.Has(box) {
			implied = append(implied, qualifier)
		}
	}
	if v.links.NoHistory {
		implied = append(implied, "-is:gone")
	}
	if err := s.Filter.AddOnlyQualifiers(strings.Join(implied, " ")); err != nil {
		return s, badInput{err}
	}
	for prefix, key := range map[string]string{"": "created", "landed_": "landed"} {
		p, err := v.period(prefix)
		if err == nil && p != (model.Period{}) {
			err = asBadInput(s.Filter.AddPeriod(key, p))
		}
		if err != nil {
			return s, err
		}
	}
	s.History = v.query.Has("history")
	if v.field("q") != "" {
		err = s.AddText(v.field("q"))
	}
	return s, asBadInput(err)
}

func asBadInput(err error) error {
	if err == nil {
		return nil
	}
	return badInput{err}
}
