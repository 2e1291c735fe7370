package demo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	"github.com/prarchive/prarchive/store"
	"github.com/prarchive/prarchive/store/model"
)

const (
	pictureAddress = "github.com/user-attachments/assets/00000000-0000-4000-8000-000000000001"
	logAddress     = "github.com/user-attachments/files/1/timing.log"
)

// withEvidence gives the pull requests that show checks and attachments.
func withEvidence() []*Story {
	return []*Story{
		Open(26, regular, "2026-06-17T09:00:00Z", "Draw a histogram of matches",
			"It looks like this:\n\n![The histogram](https://"+pictureAddress+")").
			Touch("src/histogram.go", 58, 2).Check("lint", "failure").Check("test", "success").After(1).
			Commit(regular, "Format the code").
			Check("lint", "success").Check("test", "failure").
			After(1).Comment(regular, "That test times out now and then: [timing.log](https://"+logAddress+
			"). I will run it again.").Check("test", "success").
			After(5).Review(reviewer, model.Approved, "").After(1).Merge(lead),
		Open(27, lead, "2026-06-19T16:30:00Z", "Fix the crash on start-up", "Users are waiting for this.").
			Touch("src/lantern.go", 3, 1).Check("lint", "success").Check("test", "failure").
			After(0.2).Review(reviewer, model.Approved, "The failure looks unrelated.").After(0.1).Merge(lead),
	}
}

// Save stores a story with its checks.
func Save(ctx context.Context, archive *store.Writer, s *Story) error {
	snapshot := s.Snapshot()
	if _, err := archive.Save(ctx, snapshot, nil); err != nil {
		return err
	}
	byHead := map[string][]model.Check{}
	for _, c := range s.Checks {
		byHead[c.SHA] = append(byHead[c.SHA], c)
	}
	for sha, checks := range byHead {
		err := archive.SaveChecks(ctx, Repo, s.Pull.Number, store.HeadChecks{
			CheckRead: model.CheckRead{SHA: sha, At: snapshot.ReadAt, WholeAt: snapshot.ReadAt}, Checks: checks,
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func saveUploads(ctx context.Context, archive *store.Writer) error {
	save := func(address, contentType string, content []byte) error {
		u := model.Upload{
			Address: address, SHA256: fmt.Sprintf("%x", sha256.Sum256(content)), ContentType: contentType,
			Size: int64(len(content)),
		}
		return archive.SaveUpload(ctx, u, bytes.NewReader(content))
	}
	return errors.Join(save(pictureAddress, "image/png", histogram()),
		save(logAddress, "text/plain", []byte("TestIndexLargeFolder: no answer after 30 s\n")))
}

func histogram() []byte {
	picture := image.NewPaletted(image.Rect(0, 0, 330, 90), color.Palette{
		color.Transparent, color.RGBA{31, 127, 163, 255},
	})
	for i, height := range []int{14, 32, 61, 84, 70, 45, 26, 12} {
		draw.Draw(picture, image.Rect(10+i*40, 90-height, 40+i*40, 90), image.NewUniform(picture.Palette[1]),
			image.Point{}, draw.Src)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // Writing to memory cannot fail.
	return encoded.Bytes()
}
