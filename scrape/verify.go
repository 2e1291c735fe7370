package scrape

import (
	"context"

	"github.com/prarchive/prarchive/scrape/internal/verify"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store"
)

// The types of Verify.
type (
	// VerifyOptions say what to compare.
	VerifyOptions = verify.Options
	// VerifyReport says what was compared, and what differs.
	VerifyReport = verify.Report
	// Difference is one way in which the archive and GitHub differ.
	Difference = verify.Difference
)

// Verify compares an archive with GitHub: the totals of its repositories, and a sample of pull requests,
// each read alone through GraphQL and through REST. It writes nothing. With an error, the report holds what was found before it.
func Verify(ctx context.Context, archive *store.Archive, client *transport.Client, options VerifyOptions) (*VerifyReport, error) {
	return verify.Run(ctx, archive, client, options)
}
