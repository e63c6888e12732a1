package hook

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// post sends the input to an http handler and reads its response (http-answers).
func (r reading) post(ctx context.Context, env environ) {
	err := r.exchange(ctx, env)
	switch {
	case ctx.Err() != nil:
		r.ended(ctx)
	case err != nil:
		r.fail("the request failed: " + err.Error())
	case r.Status/100 != 2:
		r.fail(fmt.Sprintf("the server answered with status %d", r.Status))
		if !r.blocks() && r.o.canBlock() {
			r.note("an HTTP status does not block; to block, answer 200 with a decision")
		}
	default:
		r.output(0)
	}
}

func (r reading) exchange(ctx context.Context, env environ) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.Hook.URL, strings.NewReader(r.o.Input()))
	if err != nil {
		return err
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	for name, value := range r.Hook.Headers {
		request.Header.Set(name, os.Expand(value, func(variable string) string {
			if !slices.Contains(r.Hook.AllowedEnvVars, variable) {
				return ""
			}
			return env[variable]
		}))
	}
	// A redirect could lead past allowedHttpHookUrls.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }() // nothing was written to it
	body := &capture{}
	_, err = io.Copy(body, io.LimitReader(response.Body, maxOutput+1))
	r.Status, r.Stdout = response.StatusCode, r.keep("the response", body)
	return err
}
