package transport

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/prarchive/prarchive/scrape/decode"
	"github.com/prarchive/prarchive/store/model"
)

// Answer is GitHub's reply to a GraphQL query. Errors can stand beside usable Data.
type Answer[T any] struct {
	Data   *T
	Errors []QueryError
	// Message stands alone in the reply to a query that took too long, or that met a secondary limit.
	Message string
	At      model.Instant
	Cost    int // the points that GitHub says it has charged
}

// QueryError is one of an answer's errors.
type QueryError struct {
	Type    string     `json:"type"`
	Message string     `json:"message"`
	Path    []PathStep `json:"path"`
}

// PathStep is a field's name, or a list's index in digits.
type PathStep string

// UnmarshalJSON reads a string or a number. GraphQL's names have nothing in them that needs an escape.
func (p *PathStep) UnmarshalJSON(data []byte) error {
	*p = PathStep(strings.Trim(string(data), `"`))
	return nil
}

// Index gives the step's index in a list, or -1 if the step is a field's name.
func (p PathStep) Index() int {
	if i, err := strconv.Atoi(string(p)); err == nil {
		return i
	}
	return -1
}

// Persistence says how often to try a query that fails.
type Persistence int

// The choices.
const (
	// Insist tries as often as for any other request.
	Insist Persistence = attempts
	// Yield gives up early with ErrServer, for a caller that can ask for less instead.
	Yield Persistence = 2
)

// ErrCrash comes wrapped in ErrServer when GitHub failed without hinting at a timeout. That can be a lasting bug with
// one pull request, which a smaller page does not cure.
var ErrCrash = errors.New("GitHub failed to run the query")

// envelope is the JSON of a reply to a query. The members of its data go into a T, apart from the cost.
type envelope[T any] struct {
	Data *struct {
		RateLimit struct {
			Cost int `json:"cost"`
		} `json:"rateLimit"`
		Asked T `json:",embed"`
	} `json:"data"`
	Errors  []QueryError `json:"errors"`
	Message string       `json:"message"`
}

// Ask runs a GraphQL query and decodes its data into a T, which is a struct with JSON tags.
// The query should ask for "rateLimit { cost }". If an answer says to try again, Ask does so.
// Any other answer is returned with its errors.
func Ask[T any](ctx context.Context, c *Client, query string, persistence Persistence) (*Answer[T], error) {
	req, err := c.github.NewRequest(http.MethodPost, c.graphqlURL(), struct {
		Query string `json:"query"`
	}{query})
	if err != nil {
		return nil, err
	}
	var answer Answer[T]
	reply, err := c.do(ctx, req, &exchange{budget: graphql, attempts: int(persistence), check: func(body []byte) error {
		var decoded envelope[T]
		if err := decode.JSON(body, &decoded); err != nil {
			return undecodable(body, err)
		}
		answer = Answer[T]{Errors: decoded.Errors, Message: decoded.Message}
		if decoded.Data != nil {
			answer.Data = &decoded.Data.Asked
			answer.Cost = max(decoded.Data.RateLimit.Cost, 1)
			c.cost.Units += answer.Cost
		}
		return answer.fault()
	}})
	if err != nil {
		return nil, err
	}
	answer.At = reply.At
	return &answer, nil
}

func undecodable(body []byte, err error) error {
	if !decode.ValidJSON(body) {
		return errNotJSON
	}
	return fmt.Errorf("the reply is not shaped like GitHub's: %w", err)
}

func (c *Client) graphqlURL() string {
	base := strings.TrimSuffix(c.config.API.String(), "/")
	if host, ok := strings.CutSuffix(base, "/api/v3"); ok {
		return host + "/api/graphql"
	}
	return base + "/graphql"
}

// fault finds the errors that are worth another attempt. GitHub sends them with status 200, and several have no type.
func (a *Answer[T]) fault() error {
	for _, e := range append([]QueryError{{Message: a.Message}}, a.Errors...) {
		message := strings.ToLower(e.Message)
		limit, named := refusalNamed(message)
		switch {
		case strings.HasPrefix(e.Type, "RATE_LIMIT") || named && len(e.Path) == 0 && e.Type != "NOT_FOUND":
			return limit
		case e.Type == "RESOURCE_LIMITS_EXCEEDED" || e.Type == "MAX_NODE_LIMIT_EXCEEDED" || e.Type == "TIMEOUT",
			e.Type == "" && (strings.Contains(message, "timeout") || strings.Contains(message, "in time")):
			return errors.New(e.Message)
		case strings.HasPrefix(message, "something went wrong"):
			return ErrCrash
		}
	}
	if a.Data == nil && len(a.Errors) == 0 {
		return errors.New("the reply had no data")
	}
	return nil
}
