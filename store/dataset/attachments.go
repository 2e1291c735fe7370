package dataset

import (
	"github.com/prarchive/prarchive/store/db"
	"github.com/prarchive/prarchive/store/derive"
	"github.com/prarchive/prarchive/store/model"
	"github.com/prarchive/prarchive/store/uploads"
)

var attachments = Dataset{
	Title: "Attachments",
	Tables: []Table{
		derivedIn(attachmentRows, func(f *derive.Facts) []model.Attachment { return uploads.In(f.Record) }),
		// The rows of these two go with the last text that names them.
		{Name: "_uploads", Of: OfArchive, ShownBy: `SELECT repo, number FROM _attachments WHERE address = ROW.address`},
		{Name: "_contents", Of: OfArchive, Unsealed: "content"},
	},
	Views:      []View{attachmentsView, attachmentContentsView},
	CopyShared: uploads.Copy,
}

var attachmentsView = View{
	Name:    "attachments",
	History: always,
	About:   "One row for each upload that a text names, once `sync --attachments` has asked for it.",
	Columns: []Column{
		repo, number,
		{"url", Text, Secret, "Its address, as the text has it. That may be in an earlier wording only"},
		{"kind", Text, Plain, "The kind of the text: a timeline kind, `review_comment` or `pull_request`"},
		{"github_id", Integer, ID, "GitHub's number for the text"},
		{"content_type", Text, Plain, "The type of its bytes"},
		{"size", Integer, Plain, "How many bytes it has"},
		{"sha256", Text, Secret, "The hash of its bytes. NULL if they could not be had, which is a gap"},
	},
}

var attachmentContentsView = View{
	Name:    "attachment_contents",
	History: always,
	About:   "The files that were attached. Equal bytes have one row.",
	Columns: []Column{
		{"sha256", Text, Secret, "As in `attachments`"},
		{"content", Bytes, Secret, "The bytes"},
	},
}

var attachmentRows = newMapping("_attachments", "rowid", func(a *model.Attachment) []field {
	return []field{
		{"anchor", &a.Anchor}, {"kind", &a.Kind}, {"github_id", db.Optional(&a.ID)}, {"address", &a.Address},
		{"url", &a.URL},
	}
})
