package transport_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/prarchive/prarchive/scrape/jsonread"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/storetest"
)

type viewer struct{ login string }

func (v *viewer) Member(name string, r *jsonread.Reader) {
	if name == "viewer" {
		v.login = r.TextAt("login")
	}
}

func TestQueryStillFillsATypeThatReadsItsOwnMembers(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"data": {"rateLimit": {"cost": 3}, "viewer": {"login": "ann"}}, "errors": [{"type": "FORBIDDEN", "path": ["a", 2]}]}`)
	}))
	defer server.Close()
	address, _ := url.Parse(server.URL)
	client, err := transport.New(transport.Config{API: address, Web: address})
	storetest.Must(t, err)
	answer, err := transport.Query[viewer](t.Context(), client, "{}", transport.Insist)
	storetest.Must(t, err)
	if answer.Data.login != "ann" || answer.Errors[0].Path[1].Index() != 2 || client.Cost().Units != 3 {
		t.Errorf("got %+v and %+v for %+v", answer.Data, answer.Errors, client.Cost())
	}
}
