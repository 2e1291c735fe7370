package read

import (
	"fmt"
	"strings"

	"github.com/prarchive/prarchive/store/db"
)

// suggestRules gives a file of rules, each with its grounds. A rule that would let more people or words approve is
// commented out, since only the project can decide on that.
func suggestRules(c *db.Conn) (string, error) {
	var parts []string
	for _, suggest := range []func(*db.Conn) (string, error){conventions, likelyBots, likelyApprovers, bareWords} {
		part, err := suggest(c)
		if err != nil {
			return "", err
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "\n"), nil
}

func conventions(c *db.Conn) (string, error) {
	lines, err := db.All(c, `
		SELECT printf('# %s: %d of %d landings have %s and no approving review. That counts already.', repo, count(*),
		           min(total),
		              CASE way WHEN 'ack' THEN 'an ACK' WHEN 'command' THEN 'a command such as /lgtm'
		                       ELSE 'a match of a rule' END) || char(10)
		FROM (SELECT repo, count(*) OVER (PARTITION BY repo) AS total,
		             iif(approvals > 0, NULL, (SELECT min(how) FROM approvals
		                 WHERE repo = m.repo AND number = m.number AND bearing = 'covers')) AS way
		      FROM merges AS m)
		WHERE way <> 'review' GROUP BY repo, way`, nil, db.One[string])
	return strings.Join(lines, ""), err
}

// tally is an account with a count that speaks for a rule, and the count that it is a part of.
type tally struct {
	login        string
	count, total int
}

func tallies(c *db.Conn, query string) ([]tally, error) {
	return db.All(c, query, nil, func(t *tally) db.Args { return db.Args{&t.login, &t.count, &t.total} })
}

// likelyBots looks for accounts whose comments nearly all start in one of a few ways.
// People's short ones do too, and are left out.
func likelyBots(c *db.Conn) (string, error) {
	found, err := tallies(c, `
		SELECT actor, coalesce(sum(n) FILTER (WHERE n >= 5 AND length(start) = 40), 0) AS alike, sum(n) AS total
		FROM (SELECT actor, substr(body, 1, 40) AS start, count(*) AS n FROM timeline
		      WHERE kind = 'commented' AND actor IS NOT NULL AND NOT actor_is_bot GROUP BY 1, 2)
		GROUP BY actor HAVING total >= 10 AND alike >= 0.7 * total ORDER BY total DESC, actor`)
	if len(found) == 0 {
		return "", err
	}
	text := "# These accounts act like bots.\nbots = [\n"
	for _, t := range found {
		text += fmt.Sprintf("  %q, # %d of its %d comments start like others of its own\n", t.login, t.count, t.total)
	}
	return text + "]\n", err
}

func likelyApprovers(c *db.Conn) (string, error) {
	found, err := tallies(c, `
		SELECT approver, count(DISTINCT repo || '#' || number) FILTER (WHERE verdict <> 'approved') AS alone,
		       count(DISTINCT repo || '#' || number)
		FROM approvals JOIN merges USING (repo, number)
		WHERE bearing = 'covers' AND insider IS NOT 1 AND approver IS NOT NULL
		GROUP BY approver HAVING alone >= 3 ORDER BY alone DESC, approver LIMIT 30`)
	if len(found) == 0 {
		return "", err
	}
	text := "# Maintainers land what these people approve, but nothing shows that they are insiders.\n" +
		"# GitHub shows a private or a former member as a contributor. Name those who may approve.\napprovers = [\n"
	for _, t := range found {
		text += fmt.Sprintf("  # %q, # approved %d landings, %d of them with no insider\n", t.login, t.total, t.count)
	}
	return text + "]\n", err
}

// commonWords are what projects write to approve, although by themselves they do not count.
var commonWords = []struct{ name, pattern string }{
	{"ACK with no hash", `^(?i:(?:tested |re-?|ut|t)?ACK)\b`},
	{"LGTM", `(?i)^LGTM\b`},
	{"looks good", `(?i)^looks good\b`},
	{"r=me", `\br=me\b`},
	{"+1", `^(?:\+1|:\+1:|👍)$`},
}

func bareWords(c *db.Conn) (string, error) {
	var lines string
	for _, words := range commonWords {
		var count int
		err := c.Get(`
			SELECT count(*) FROM merges AS m WHERE verdict = 'unapproved' AND EXISTS (
				SELECT 1 FROM timeline WHERE repo = m.repo AND number = m.number AND kind IN ('commented', 'reviewed')
				  AND occurred_at <= m.landed_at AND actor IS NOT m.author AND NOT actor_is_bot
				  AND body REGEXP '(?m)' || ?)`, db.Args{words.pattern}, &count)
		if err != nil {
			return "", err
		}
		if count >= 3 {
			lines += fmt.Sprintf("  # '%s', # %s, on %d of them\n", words.pattern, words.name, count)
		}
	}
	if lines == "" {
		return "", nil
	}
	return "# Landings that count as unapproved have these words from someone other than the author.\n" +
		"approval_patterns = [\n" + lines + "]\n", nil
}
