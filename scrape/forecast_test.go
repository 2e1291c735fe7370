package scrape

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/prarchive/prarchive/scrape/graphql"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/storetest"
)

type notes struct {
	Observer
	said []string
}

func (n *notes) Note(text string) { n.said = append(n.said, text) }

func TestAForecastCoversAllTasksAndIsNotRepeated(t *testing.T) {
	address, _ := url.Parse("http://127.0.0.1:1")
	client, err := transport.New(transport.Config{API: address, Web: address})
	storetest.Must(t, err)
	observer := &notes{}
	s, first := &Run{Client: client, collector: collectors[0], Options: Options{Observer: observer}}, &task{}
	s.expect(first, 400)
	s.tellForecast()
	s.expect(&task{}, 700)
	s.expect(first, 300)
	s.tellForecast()
	s.tellForecast()
	want := []string{"1,000 pull requests are left in all, which need about 90 rate-limit units and 5 minutes"}
	if !slices.Equal(observer.said, want) {
		t.Errorf("got %q", observer.said)
	}
}

func TestGroupsKeepToOneOwnerAndToALimit(t *testing.T) {
	sized := func(repo string, pulls int) *task { return &task{repo: repo, size: &source.Size{Pulls: pulls}} }
	s := &Run{sharer: &graphql.Collector{}}
	var got []string
	for _, group := range s.groups([]*task{
		sized("a/1", 600), sized("b/1", 1), sized("a/big", 1001), sized("A/2", 400), sized("a/3", 1),
		{repo: "a/unknown"},
	}) {
		var names []string
		for _, t := range group {
			names = append(names, t.repo)
		}
		got = append(got, strings.Join(names, " "))
	}
	if want := []string{"a/1 A/2", "b/1", "a/big", "a/3", "a/unknown"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
