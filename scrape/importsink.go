package scrape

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

	"github.com/prarchive/prarchive/scrape/internal/sink"
	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

// mostNamed is how many of one file's bad parts are named.
const mostNamed = 20

// sinkFor puts what one file holds into the archive.
func (im *Import) sinkFor(ctx context.Context, path string) sink.Sink {
	faults := 0
	return sink.Sink{
		Wanted: im.wanted,
		Save: func(snapshots ...*model.Snapshot) error {
			if !im.wanted(snapshots[0].Repo.Name) {
				return nil
			}
			saved, err := im.Archive.SaveAll(ctx, snapshots)
			if err == nil {
				im.count(saved)
			}
			return err
		},
		SaveUpload: func(link, contentType string, size int64, content io.Reader) error {
			return im.saveUpload(ctx, link, contentType, size, content)
		},
		MergeArchive: func(path string) error { return im.mergeArchive(ctx, path) },
		PassOver: func(part string, fault error) error {
			switch {
			case ctx.Err() != nil:
				return context.Cause(ctx)
			case fault == nil || errors.Is(fault, store.ErrFile):
				return fault
			}
			if faults, im.report.PassedOver = faults+1, im.report.PassedOver+1; im.Refused != nil && faults <= mostNamed {
				im.Refused(path+": "+part, fault)
			}
			return nil
		},
	}
}

func (im *Import) wanted(repo string) bool {
	owner, _, _ := strings.Cut(repo, "/")
	return len(im.Only) == 0 || slices.ContainsFunc(im.Only, func(name string) bool { return strings.EqualFold(name, repo) || strings.EqualFold(name, owner) })
}

func (im *Import) saveUpload(ctx context.Context, link, contentType string, size int64, from io.Reader) error {
	u := model.Upload{Address: store.UploadAddress(link), Size: size}
	if named, err := im.Archive.NamesUpload(u.Address); err != nil || !named {
		return err
	}
	if size > store.DefaultMaxAttachment {
		return fmt.Errorf("it is larger than the limit of %d MiB. `prarchive sync --attachments --max-attachment SIZE` can fetch it", store.DefaultMaxAttachment>>20)
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(from, content); err != nil {
		return err
	}
	u.ContentType, _, _ = strings.Cut(cmp.Or(contentType, http.DetectContentType(content)), ";")
	u.SHA256 = fmt.Sprintf("%x", sha256.Sum256(content))
	return im.Archive.SaveUpload(ctx, u, bytes.NewReader(content))
}

func (im *Import) mergeArchive(ctx context.Context, path string) error {
	loss, err := im.Archive.MergeRepos(ctx, path, im.wanted, func(saved store.Saved, done, total int) {
		if im.count(saved); im.Progress != nil {
			im.Progress(done, total)
		}
	})
	if len(loss.Touched) > 0 && im.Removed != nil {
		im.Removed(path, loss)
	}
	return err
}
