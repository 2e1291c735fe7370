package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/prarchive/prarchive/scrape"
	"github.com/prarchive/prarchive/scrape/download"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

// checkUploads fetches again the uploads that the archive has or should have. That costs no rate-limit unit.
func (v *verifier) checkUploads(ctx context.Context, r *repo, pulls []compared) error {
	fetcher := download.Fetcher{Client: v.client, Repo: r.live.Name}
	defer fetcher.Close()
	for _, p := range pulls {
		evidence, err := v.archive.Evidence(ctx, p.ref())
		if err != nil {
			return err
		}
		for _, was := range evidence.Uploads {
			if was.SHA256 == "" {
				if was.Failure == "" && slices.Contains(p.asked, scrape.Attachments) {
					v.add(p.ref(), p.missing(true), "the attachment "+was.Address+" is not in the archive")
				}
				continue
			}
			fetcher.Limit = was.Size
			now, _, err := fetcher.Fetch(ctx, was.Address)
			switch {
			case now.Size > was.Size || err == nil && now.SHA256 != was.SHA256:
				v.addUnmendable(p.ref(), "the bytes of the attachment "+was.Address+" are not those that GitHub gives")
			case transport.Fatal(err) || errors.Is(err, transport.ErrServer) || ctx.Err() != nil:
				return err
			case err != nil:
				v.add(p.ref(), Change, "GitHub no longer gives the attachment "+was.Address)
			}
		}
	}
	return nil
}

// addUnmendable notes a loss in something that a sync never replaces, since it cannot change on GitHub.
// A backup may have it right.
func (v *verifier) addUnmendable(ref model.Ref, what string) {
	v.report.Differences = append(v.report.Differences, Difference{Ref: ref, Class: Loss, What: what})
}
