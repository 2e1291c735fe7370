package githubtest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/demo"
	"github.com/prarchive/prarchive/store/model"
)

func (s *Server) rest(w http.ResponseWriter, req *http.Request) {
	parts := strings.Split(strings.TrimPrefix(strings.TrimPrefix(req.URL.Path, "/api/v3"), "/"), "/")
	var found any
	switch {
	case len(parts) == 3 && parts[0] == "orgs":
		owned := slices.DeleteFunc(slices.Clone(s.Repos), func(r *Repo) bool {
			return !strings.EqualFold(path.Dir(r.Name), parts[1])
		})
		if len(owned) > 0 {
			found = each(owned, repoJSON)
		}
	case len(parts) >= 3 && parts[0] == "repos":
		if r := s.repo(parts[1] + "/" + parts[2]); r != nil {
			found = r.route(strings.Join(parts[3:], "/"), req)
		}
	}
	switch value := found.(type) {
	case failure:
		http.Error(w, `{"message":"`+value.message+`"}`, http.StatusForbidden)
	case runList:
		reply(w, req, object{"total_count": len(value), "check_runs": page(w, req, value)})
	case nil:
		http.Error(w, `{"message":"Not Found"}`, http.StatusNotFound)
	case []object:
		reply(w, req, page(w, req, value))
	default:
		reply(w, req, value)
	}
}

// page links to the next by a cursor alone, as GitHub's newer lists do.
func page(w http.ResponseWriter, req *http.Request, list []object) []object {
	query := req.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	start, _ := strconv.Atoi(query.Get("after"))
	end := min(start+size, len(list))
	if end < len(list) {
		query.Set("after", strconv.Itoa(end))
		w.Header().Set("Link",
			fmt.Sprintf(`<http://%[1]s%[2]s?%[3]s>; rel="next", <http://%[1]s%[2]s?page=%[4]d>; rel="last"`,
				req.Host, req.URL.Path, query.Encode(), (len(list)+size-1)/size))
	}
	return list[min(start, end):end]
}

func (r *Repo) route(route string, req *http.Request) any {
	switch route {
	case "":
		return repoJSON(r)
	case "pulls", "issues":
		return each(r.ordered(req.FormValue("sort") == "updated"), r.pullJSON)
	case "activity":
		return r.activity(req.FormValue("ref"))
	case "rulesets":
		return each(r.rulesOf("", model.Ruleset), rulesetJSON)
	case "actions/runs":
		return r.workflowRuns(req.FormValue("head_sha"))
	case "issues/events":
		return r.feed(func(it model.Item) bool { return it.Kind.IssueEvent() }, "id")
	case "pulls/comments":
		return r.feed(func(it model.Item) bool {
			return it.Kind == model.ReviewComment && string(max(it.OccurredAt, it.EditedAt)) >= req.FormValue("since")
		}, "updated_at")
	}
	if branch, ok := strings.CutPrefix(route, "rules/branches/"); ok {
		return r.rulesJSON(branch)
	}
	parts := append(strings.Split(route, "/"), "", "")
	if number, _ := strconv.Atoi(parts[1]); parts[0] == "issues" && r.issue(number).Number != 0 {
		return issueJSON(r.issue(number))
	}
	if parts[0] == "commits" {
		return r.checksRoute(parts[1], parts[2])
	}
	number, _ := strconv.Atoi(parts[1])
	if story := r.pull(number); story != nil {
		return r.pullRoute(story, parts[2])
	}
	return nil
}

func (r *Repo) pullRoute(story *demo.Story, list string) any {
	switch list {
	case "":
		return r.pullJSON(story)
	case "timeline":
		return each(only(story.Items, func(it model.Item) bool { return it.Kind != model.ReviewComment }), itemJSON)
	case "comments":
		return each(ofKind(story.Items, model.ReviewComment), itemJSON)
	case "commits":
		return each(ofKind(story.Items, model.Committed), func(it model.Item) object {
			return object{"sha": it.Subject, "author": userJSON(it.Actor), "committer": userJSON(it.Committer)}
		})
	case "files":
		return each(story.Pull.Files, func(f model.File) object {
			return object{"filename": f.Path, "additions": f.Additions, "deletions": f.Deletions}
		})
	}
	return nil
}

// feed lists items of all pull requests, the latest first.
func (r *Repo) feed(keep func(model.Item) bool, order string) []object {
	entries := []object{}
	for _, story := range r.Pulls {
		for _, entry := range each(only(story.Items, keep), itemJSON) {
			entry["issue"] = object{"number": story.Pull.Number, "pull_request": object{}}
			entry["pull_request_url"] = fmt.Sprintf("/pulls/%d", story.Pull.Number)
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b object) int {
		return cmp.Compare(fmt.Sprint(b[order]), fmt.Sprint(a[order]))
	})
	return entries
}

func repoJSON(r *Repo) object {
	return object{
		"id": r.ID, "full_name": r.Name, "html_url": model.Address(r.Host, "/"+r.Name),
		"private": r.Visibility == model.Private, "fork": r.Fork, "archived": r.Archived,
		"default_branch": defaultBranch, "pushed_at": orNull(r.PushedAt),
	}
}

func userJSON(a model.Account) object {
	return object{"login": a.Name(), "id": a.ID, "type": cmp.Or(a.Type, model.User)}
}

func (r *Repo) pullJSON(story *demo.Story) object {
	p := story.Pull
	pull := object{
		"id": p.ID, "number": p.Number, "title": p.Title, "body": p.Body,
		"state": strings.Replace(string(p.State), "merged", "closed", 1), "draft": p.Draft,
		"user": userJSON(p.Author), "created_at": p.CreatedAt, "updated_at": p.UpdatedAt,
		"closed_at": orNull(p.ClosedAt), "merged_at": orNull(p.MergedAt),
		"merged_by": userJSON(p.MergedBy), "merge_commit_sha": cmp.Or(p.MergeSHA, demo.Hash("test merge")),
		"pull_request": object{},
		"base":         object{"ref": p.BaseRef, "sha": p.BaseSHA, "repo": repoJSON(r)},
		"head":         object{"ref": p.HeadRef, "sha": p.HeadSHA, "repo": nil},
		"milestone":    named("title", p.Milestone), "assignees": each(p.Assignees, userJSON),
		"labels": each(p.Labels, func(l model.Label) object {
			return object{"id": r.label(l.Name).ID, "name": l.Name}
		}),
		"additions": p.Size.Additions, "deletions": p.Size.Deletions, "changed_files": p.Size.Files,
		"commits": len(ofKind(story.Items, model.Committed)), "comments": len(ofKind(story.Items, model.Commented)),
		"review_comments":     len(ofKind(story.Items, model.ReviewComment)),
		"requested_reviewers": each(p.Reviewers, userJSON),
	}
	if p.HeadRepo != "" {
		pull["head"].(object)["repo"] = object{"full_name": p.HeadRepo}
	}
	return pull
}

func itemJSON(it model.Item) object {
	entry := object{"event": it.Kind, "id": it.ID, "actor": userJSON(it.Actor), "created_at": it.OccurredAt}
	text := object{
		"user": userJSON(it.Actor), "body": it.Body, "updated_at": max(it.OccurredAt, it.EditedAt),
		"reactions": it.Reactions, "author_association": orNull(it.FirstStanding().Association),
	}
	person := object{"name": it.Actor.Login, "date": it.OccurredAt}
	source, _ := model.ParseRef(it.Subject)
	if it.Kind.Info().Text {
		maps.Copy(entry, text)
	}
	switch it.Kind {
	case model.Committed:
		return object{"event": it.Kind, "sha": it.Subject, "message": it.Body, "author": person, "committer": person}
	case model.CrossReferenced:
		maps.Copy(entry, object{
			"event": "cross-referenced", "id": nil,
			"source": object{"issue": object{"number": source.Number, "repository_url": "/repos/" + source.Repo}},
		})
	case model.Reviewed:
		maps.Copy(entry, object{"state": it.Subject, "submitted_at": it.OccurredAt, "commit_id": it.SHA})
	case model.ReviewComment:
		maps.Copy(entry, object{
			"pull_request_review_id": it.ReviewID, "in_reply_to_id": it.ThreadID, "path": it.Path, "line": it.Line,
			"diff_hunk": it.Hunk, "original_commit_id": it.SHA,
		})
	case model.Labeled, model.Unlabeled:
		entry["label"] = object{"name": it.Subject}
	case model.Milestoned, model.Demilestoned:
		entry["milestone"] = object{"title": it.Subject}
	case model.Renamed:
		entry["rename"] = object{"from": it.Prior, "to": it.Subject}
	case model.ReviewRequested:
		if reviewer := reviewerOf(it); reviewer.Type == model.Team {
			entry["requested_team"] = object{"id": reviewer.ID, "slug": path.Base(reviewer.Login)}
		} else {
			entry["requested_reviewer"] = userJSON(reviewer)
		}
	case model.ReviewDismissed:
		entry["dismissed_review"] = object{"state": it.Prior, "review_id": it.TargetID}
	case model.MergedEvent, model.Referenced, model.ForcePushed:
		entry["commit_id"] = it.Subject
	}
	return entry
}
