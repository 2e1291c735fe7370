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

// List lists through the API, which allows 60 requests an hour without a token. If that fails, it tries the numbers in
// turn. It cannot read the web site's list of closed pull requests, because robots.txt disallows that address.
func (c *Collector) List(ctx context.Context, req source.Request) (*source.Page, error) {
	if req.Walk == source.NoWalk {
		list, err := c.openList(ctx, req.Repo, 1)
		return &source.Page{Repo: list.Repo, At: list.at}, err
	}
	listed, err := c.api.ListPulls(ctx, req)
	if err != nil {
		return c.countInstead(ctx, req, err)
	}
	for i, entry := range listed.Entries {
		listed.Entries[i].Fingerprint = fingerprintPrefix + string(entry.UpdatedAt)
	}
	return listed, nil
}

func (c *Collector) countInstead(ctx context.Context, req source.Request, listErr error) (*source.Page, error) {
	if ctx.Err() != nil || errors.Is(listErr, transport.ErrBadToken) {
		return nil, listErr
	}
	counted, err := c.count(ctx, req)
	if err != nil {
		return nil, err
	}
	c.note(fmt.Sprintf("%s: the API gave no list, so numbers are counted up instead (%v)", req.Repo, listErr))
	return counted, nil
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
	}
	if err != nil {
		return openList{}, err
	}
	list, err := page.ParseList(reply.Body)
	return openList{list, reply.At}, err
}

// count gives the open pull requests, and every number from the last one that was counted to the highest in use.
func (c *Collector) count(ctx context.Context, req source.Request) (*source.Page, error) {
	result := &source.Page{}
	var numbers []int
	for n, more := 1, true; more; n++ {
		list, err := c.openList(ctx, req.Repo, n)
		if err != nil {
			return nil, err
		}
		more = list.More && slices.ContainsFunc(list.Numbers, func(number int) bool {
			return !slices.Contains(numbers, number)
		})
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

// highest finds the last number in use, starting from one that is. It takes ever larger steps, so that few pages are
// fetched both here and when they are read.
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
