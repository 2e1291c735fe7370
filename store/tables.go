package store

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/store/model"
)

// pullRow is a row of _pulls.
type pullRow struct {
	model.Pull
	mark
	derived
	reads   []model.Read
	apiRead model.Instant
}

// mark is the sync's own note on a pull request.
type mark struct {
	fingerprint string
	watch       string
	rechecks    int
	atOdds      int
}

func pullKnows(f model.Field) func(*pullRow) bool {
	return func(p *pullRow) bool { return p.Origin.Knows(f) }
}

var pullsTable = newTable("_pulls", "id", "id",
	account("author", func(p *pullRow) *model.Account { return &p.Author }),
	account("merged_by", func(p *pullRow) *model.Account { return &p.MergedBy }),
	[]column[pullRow]{
		integer("github_id", func(p *pullRow) *int64 { return &p.ID }),
		text("title", func(p *pullRow) *string { return &p.Title }),
		text("body", func(p *pullRow) *string { return &p.Body }).keepZero(pullKnows(model.FieldBody)),
		text("state", func(p *pullRow) *model.State { return &p.State }),
		boolean("draft", func(p *pullRow) *bool { return &p.Draft }).keepZero(pullKnows(model.FieldDraft)),
		text("created_at", func(p *pullRow) *model.Time { return &p.CreatedAt }),
		text("updated_at", func(p *pullRow) *model.Time { return &p.UpdatedAt }),
		text("edited_at", func(p *pullRow) *model.Time { return &p.EditedAt }),
		text("closed_at", func(p *pullRow) *model.Time { return &p.ClosedAt }),
		text("merged_at", func(p *pullRow) *model.Time { return &p.MergedAt }),
		text("merge_sha", func(p *pullRow) *string { return &p.MergeSHA }),
		text("base_ref", func(p *pullRow) *string { return &p.BaseRef }),
		text("base_sha", func(p *pullRow) *string { return &p.BaseSHA }),
		text("head_repo", func(p *pullRow) *string { return &p.HeadRepo }),
		text("head_ref", func(p *pullRow) *string { return &p.HeadRef }),
		text("head_sha", func(p *pullRow) *string { return &p.HeadSHA }),
		text("milestone", func(p *pullRow) *string { return &p.Milestone }),
		integer("additions", func(p *pullRow) *int { return &p.Size.Additions }).keepZero(pullKnows(model.FieldSize)),
		integer("deletions", func(p *pullRow) *int { return &p.Size.Deletions }).keepZero(pullKnows(model.FieldSize)),
		integer("changed_files", func(p *pullRow) *int { return &p.Size.Files }).keepZero(pullKnows(model.FieldSize)),
		text("checks_state", func(p *pullRow) *string { return &p.Checks }),
		integer("gone_ms", func(p *pullRow) *model.Instant { return &p.GoneAt }),
		jsonText("assignees", func(p *pullRow) *[]model.Account { return &p.Assignees }),
		jsonText("reviewers", func(p *pullRow) *[]model.Account { return &p.Reviewers }),
		jsonText("closes", func(p *pullRow) *[]model.Ref { return &p.Closes }),
		jsonValue("reactions", func(p *pullRow) *model.Reactions { return &p.Reactions }),
		jsonValue("former_author", func(p *pullRow) *model.Account { return &p.FormerAuthor }),
		text("detail", func(p *pullRow) *string { return &p.Detail }),
		coded("origin", func(p *pullRow) *model.Origin { return &p.Origin }, encodeOrigin, decodeOrigin),
		jsonText("reads", func(p *pullRow) *[]model.Read { return &p.reads }),
		integer("api_read_ms", func(p *pullRow) *model.Instant { return &p.apiRead }),
		text("fingerprint", func(p *pullRow) *string { return &p.fingerprint }),
		text("watch", func(p *pullRow) *string { return &p.watch }),
		integer("at_odds", func(p *pullRow) *int { return &p.atOdds }),
		integer("rechecks", func(p *pullRow) *int { return &p.rechecks }),
	}, derivedColumns)

// itemRow is a row of _items.
type itemRow struct {
	model.Item
	repoID int64
	hunk   hunkRef
}

// itemsTable has its columns in the order of the migration, which spares SQLite a copy of each value that is inserted.
var itemsTable = newTable("_items", "id", "seq",
	[]column[itemRow]{
		integer("repo_id", func(it *itemRow) *int64 { return &it.repoID }),
		integer("seq", func(it *itemRow) *int { return &it.Seq }).notNull(),
		text("kind", func(it *itemRow) *model.Kind { return &it.Kind }),
		integer("gone_ms", func(it *itemRow) *model.Instant { return &it.GoneAt }),
		text("anchor", func(it *itemRow) *string { return &it.Anchor }),
		integer("github_id", func(it *itemRow) *int64 { return &it.ID }),
		text("occurred_at", func(it *itemRow) *model.Time { return &it.OccurredAt }),
	},
	account("actor", func(it *itemRow) *model.Account { return &it.Actor }),
	[]column[itemRow]{
		text("subject", func(it *itemRow) *string { return &it.Subject }),
		text("sha", func(it *itemRow) *string { return &it.SHA }),
		text("prior", func(it *itemRow) *string { return &it.Prior }),
		integer("target_id", func(it *itemRow) *int64 { return &it.TargetID }),
	},
	account("committer", func(it *itemRow) *model.Account { return &it.Committer }),
	[]column[itemRow]{
		integer("review_id", func(it *itemRow) *int64 { return &it.ReviewID }),
		integer("thread_id", func(it *itemRow) *int64 { return &it.ThreadID }),
		text("path", func(it *itemRow) *string { return &it.Path }),
		integer("line", func(it *itemRow) *int { return &it.Line }),
		integer("hunk_id", func(it *itemRow) *int64 { return &it.hunk.id }),
		integer("hunk_length", func(it *itemRow) *int { return &it.hunk.length }),
		boolean("resolved", func(it *itemRow) *bool { return &it.Resolved }).
			keepZero(func(it *itemRow) bool { return it.Kind == model.ReviewComment && it.Origin.Knows(model.FieldResolved) }),
		text("edited_at", func(it *itemRow) *model.Time { return &it.EditedAt }),
		jsonValue("reactions", func(it *itemRow) *model.Reactions { return &it.Reactions }),
		jsonValue("former_actor", func(it *itemRow) *model.Account { return &it.FormerActor }),
		coded("sources", func(it *itemRow) *model.Source { return &it.Sources }, (*model.Source).String, decodeSource),
		coded("origin", func(it *itemRow) *model.Origin { return &it.Origin }, encodeOrigin, decodeOrigin),
		text("detail", func(it *itemRow) *string { return &it.Detail }),
		text("body", func(it *itemRow) *string { return &it.Body }).
			keepZero(func(it *itemRow) bool { return it.Kind.Info().Text && it.Origin.Knows(model.FieldBody) }),
	})

var labelsTable = newTable("_labels", "0", "label", []column[model.Label]{
	text("label", func(l *model.Label) *string { return &l.Name }).notNull(),
	integer("label_id", func(l *model.Label) *int64 { return &l.ID }),
})

var filesTable = newTable("_files", "0", "path", []column[model.File]{
	text("path", func(f *model.File) *string { return &f.Path }).notNull(),
	integer("additions", func(f *model.File) *int { return &f.Additions }).notNull(),
	integer("deletions", func(f *model.File) *int { return &f.Deletions }).notNull(),
})

var revisionsTable = newTable("_revisions", "id", "id",
	account("editor", func(r *model.Revision) *model.Account { return &r.Editor }),
	[]column[model.Revision]{
		text("anchor", func(r *model.Revision) *string { return &r.Anchor }),
		text("kind", func(r *model.Revision) *model.Kind { return &r.Kind }),
		integer("github_id", func(r *model.Revision) *int64 { return &r.ID }),
		text("occurred_at", func(r *model.Revision) *model.Time { return &r.WrittenAt }),
		boolean("title_only", func(r *model.Revision) *bool { return &r.TitleOnly }).notNull(),
		text("subject", func(r *model.Revision) *string { return &r.Subject }),
		text("body", func(r *model.Revision) *string { return &r.Body }).keepZero(func(r *model.Revision) bool { return !r.TitleOnly }),
	})

var gapsTable = newTable("_pull_gaps", "0", "rowid", []column[model.Gap]{
	coded("source", func(g *model.Gap) *model.Source { return &g.Source }, (*model.Source).String, decodeSource),
	text("reason", func(g *model.Gap) *model.GapReason { return &g.Reason }),
	text("anchor", func(g *model.Gap) *string { return &g.Anchor }),
	integer("field", func(g *model.Gap) *model.Field { return &g.Field }),
	text("detail", func(g *model.Gap) *string { return &g.Detail }).notNull(),
})

func decodeSource(stored string, s *model.Source) error { return s.UnmarshalText([]byte(stored)) }

// encodeOrigin writes one claim a rank, lowest first, as "fields@seen" in base 36, with commas between.
func encodeOrigin(o *model.Origin) string {
	encoded := make([]byte, 0, 32)
	for rank, claim := range o {
		if rank > 0 {
			encoded = append(encoded, ',')
		}
		if claim != (model.Claim{}) {
			encoded = append(strconv.AppendUint(encoded, uint64(claim.Fields), 36), '@')
			encoded = strconv.AppendInt(encoded, int64(claim.Seen), 36)
		}
	}
	return string(encoded)
}

func decodeOrigin(stored string, o *model.Origin) error {
	for rank, claim := range strings.SplitN(stored, ",", len(o)) {
		if claim == "" {
			continue
		}
		fieldsText, seenText, _ := strings.Cut(claim, "@")
		fields, fieldsErr := strconv.ParseUint(fieldsText, 36, 64)
		seen, seenErr := strconv.ParseInt(seenText, 36, 64)
		if fieldsErr != nil || seenErr != nil {
			return fmt.Errorf("%q is no origin", stored)
		}
		o[rank] = model.Claim{Fields: model.Field(fields), Seen: model.Instant(seen)}
	}
	return nil
}
