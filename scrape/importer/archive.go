package importer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/prarchive/prarchive/scrape/importer/format"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/syncstate"
	"github.com/prarchive/prarchive/store/uploads"
)

// mostNamed is how many of one file's bad parts are named.
const mostNamed = 20

// yield is what one file has given.
type yield struct {
	pulls, issues, faults int
	others                bool // it holds repositories that were not asked for
}

// destinationFor puts what one file holds into the archive.
func (im *Import) destinationFor(ctx context.Context, path string, yield *yield) format.Destination {
	wanted := func(repo string) bool {
		ok := im.wanted(repo)
		yield.others = yield.others || !ok
		return ok
	}
	return format.Destination{
		Wanted: wanted,
		Save: func(snapshots ...*model.Snapshot) error {
			if !wanted(snapshots[0].Repo.Name) {
				return nil
			}
			saved, err := im.Archive.SaveAll(ctx, snapshots)
			if err == nil {
				im.count(saved, yield)
			}
			return err
		},
		SaveUpload: func(link, contentType string, size int64, content io.Reader) error {
			return im.saveUpload(ctx, link, contentType, size, content)
		},
		MissUpload: func(link, why string) error {
			return im.Archive.SaveUpload(ctx, model.Upload{Address: uploads.Address(link), Failure: why}, nil)
		},
		MergeArchive: func(path string) error { return im.mergeArchive(ctx, path, wanted, yield) },
		SaveIssue: func(host string, one model.Issue) error {
			yield.issues++
			return im.issues.add(host, one)
		},
		SaveCode: func(dir, repo string) error {
			if err := im.importClone(ctx, dir, repo); !errors.Is(err, errOtherClone) {
				return err
			}
			return nil
		},
		PassOver: func(part string, fault error) error {
			switch {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case fault == nil || errors.Is(fault, db.ErrFile):
				return fault
			}
			yield.faults, im.report.PassedOver = yield.faults+1, im.report.PassedOver+1
			if im.Refused != nil && yield.faults <= mostNamed {
				im.Refused(path+": "+part, fault)
			}
			return nil
		},
	}
}

func (im *Import) wanted(repo string) bool {
	owner, _, _ := strings.Cut(repo, "/")
	return len(im.Only) == 0 || slices.ContainsFunc(im.Only, func(name string) bool {
		return strings.EqualFold(name, repo) || strings.EqualFold(name, owner)
	})
}

func (im *Import) saveUpload(ctx context.Context, link, contentType string, size int64, from io.Reader) error {
	u := model.Upload{Address: uploads.Address(link), Size: size}
	if named, err := im.Archive.NamesUpload(u.Address); err != nil || !named {
		return err
	}
	if size > syncstate.DefaultMaxAttachment {
		u.Failure = fmt.Sprintf("it is larger than the limit of %d MiB. "+
			"`prarchive sync --attachments --max-attachment SIZE` can fetch it", syncstate.DefaultMaxAttachment>>20)
		return cmp.Or(im.Archive.SaveUpload(ctx, u, nil), errors.New(u.Failure))
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(from, content); err != nil {
		return err
	}
	u.ContentType, _, _ = strings.Cut(cmp.Or(contentType, http.DetectContentType(content)), ";")
	u.SHA256 = fmt.Sprintf("%x", sha256.Sum256(content))
	return im.Archive.SaveUpload(ctx, u, bytes.NewReader(content))
}

func (im *Import) mergeArchive(ctx context.Context, path string, wanted func(string) bool, yield *yield) error {
	if len(im.Only) == 0 {
		wanted = nil
	}
	loss, err := im.Archive.MergeArchive(ctx, path, wanted, func(saved store.Saved, done, total int) {
		im.count(saved, yield)
		if im.Progress != nil {
			im.Progress(done, total)
		}
	})
	if len(loss.Touched) > 0 && im.Removed != nil {
		im.Removed(path, loss)
	}
	return err
}
