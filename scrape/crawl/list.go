package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/prarchive/prarchive/scrape/page"
	"github.com/prarchive/prarchive/scrape/source"
	"github.com/prarchive/prarchive/scrape/transport"
	"github.com/prarchive/prarchive/store/model"
)

const fingerprintPrefix = "page:"

// List lists through the API, which allows 60 requests an hour without a token. Failing that it counts up,
// since every list of closed pull requests has a "q=" in its address, which robots.txt disallows.
func (c *Collector) List(ctx context.Context, req source.Request) (*source.Page, error) {
	if req.Walk == source.NoWalk {
		list, err := c.openList(ctx, req.Repo, 1)
		return &source.Page{Repo: list.Repo, At: list.at}, err
	}
	listed, err := c.api.ListPulls(ctx, req)
	if err == nil || ctx.Err() != nil || errors.Is(err, transport.ErrBadToken) {
		for i := 0; err == nil && i < len(listed.Entries); i++ {
			listed.Entries[i].Fingerprint = fingerprintPrefix + string(listed.Entries[i].UpdatedAt)
		}
		return listed, err
	}
	counted, countErr := c.count(ctx, req)
	if countErr == nil {
		c.note(fmt.Sprintf("%s: the API gave no list, so numbers are counted up instead (%v)", req.Repo, err))
	}
	return counted, countErr
}

type openList struct {
	page.List
	at model.Instant
}

// openList reads one page of the list of open pull requests.
func (c *Collector) openList(ctx context.Context, repo string, number int) (openList, error) {
	path := "/" + repo + "/pulls"
	if number > 1 {
		path += fmt.Sprint("?page=", number)
	}
	reply, err := c.get(ctx, path)
	if errors.Is(err, transport.ErrUnavailable) {
		return openList{}, source.Unavailable(repo, err.Error())
	} else if err != nil {
		return openList{}, err
	}
	list, err := page.ParseList(reply.Body)
	return openList{list, reply.At}, err
}

func (c *Collector) count(ctx context.Context, req source.Request) (*source.Page, error) {
	result := &source.Page{}
	var numbers []int
	for n, more := 1, true; more; n++ {
		list, err := c.openList(ctx, req.Repo, n)
		if err != nil {
			return nil, err
		}
		more = list.More && slices.ContainsFunc(list.Numbers, func(number int) bool { return !slices.Contains(numbers, number) })
		result.Repo, result.At, numbers = list.Repo, list.at, append(numbers, list.Numbers...)
	}
	top, err := c.highest(ctx, result.Repo.Name, slices.Max(append(numbers, req.Above)))
	for number := req.Above + 1; number <= top; number++ {
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		result.Entries = append(result.Entries, model.Entry{Number: number})
	}
	result.Counted = top
	return result, err
}

// missRun is how many numbers in a row must be unused to be taken for the end. Deleted ones leave holes.
const missRun = 10

// highest finds the last number in use, from one that is. It leaps, to spare fetching each page twice.
func (c *Collector) highest(ctx context.Context, repo string, top int) (int, error) {
	for step, misses := 1, 0; misses < missRun; {
		_, err := c.get(ctx, fmt.Sprintf("/%s/pull/%d", repo, top+misses+step))
		switch {
		case err == nil || errors.Is(err, errNotAPull):
			top, step, misses = top+misses+step, step*2, 0
			if top > maxNumber {
				return 0, fmt.Errorf("%w: every number seems to exist", page.ErrUnreadable)
			}
		case !transport.NotFound(err):
			return 0, err
		case step > 1:
			step /= 2
		default:
			misses++
		}
	}
	return top, nil
}

const maxNumber = 5_000_000
