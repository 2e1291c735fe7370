package model

import (
	"slices"
	"testing"
)

func TestSourceNamesMatchWhole(t *testing.T) {
	for list, want := range map[string]Source{
		"graphql,page": GraphQL | Page, "": 0, "forest": 0, "python-backup,listing": Listing, "pages": 0,
	} {
		if got := ParseSource(list); got != want {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
	if err := new(Source).UnmarshalText([]byte("rest,forest")); err == nil {
		t.Error("an unknown source was dropped without a word")
	}
}

func TestEachSourceHasABitAndANameOfItsOwn(t *testing.T) {
	for i, info := range sources {
		if info.source != 1<<i || ParseSource(info.name) != info.source || info.source.Rank() != info.rank {
			t.Errorf("line %d of the table, %+v, is out of step", i, info)
		}
	}
}

func TestANewSourceProvesNothingGoneUnlessItSaysSo(t *testing.T) {
	const added Source = 1 << 40
	defer func(before []sourceInfo) { sources = before }(sources)
	sources = append(slices.Clone(sources), sourceInfo{source: added, name: "added", rank: APIRank})
	for source, want := range map[Source]Instant{added: 0, Listing: 0, REST: 5} {
		read := (&Snapshot{Source: source, ReadAt: 5, Whole: true, Alone: true}).Record().Reads[0]
		if read.ProofAt != want {
			t.Errorf("%s: got %+v", source, read)
		}
	}
	if APIRank.Sources() != APIs|Fragments|added || ParseSource((added|Page).String()) != added|Page {
		t.Errorf("the new source is not known everywhere: %q", APIRank.Sources())
	}
}

func TestFieldTimesHasRoomForEveryField(t *testing.T) {
	var times FieldTimes
	times.Set(pullFields|itemFields, 7)
	if got := times.Entries(); !slices.Equal(got, []Claim{{pullFields | itemFields, 7}}) {
		t.Errorf("got %v", got)
	}
}
