package browser

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"
)

//go:embed page.js
var pageScript string

func try[T any](b *Browser, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func must[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	result, err := try(b, action)
	if err != nil {
		b.fail("could not %s: %v", what, err)
	}
	return result
}

func send[P, R any](b *Browser, command cdp.Command[P, R], params P) R {
	b.t.Helper()
	return must(b, "send "+command.Method, func(ctx context.Context, tab *chromedp.Target) (R, error) {
		return cdp.Call(ctx, tab, command, params)
	})
}

func sendToBrowser[P, R any](b *Browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	must(b, "send "+command.Method, func(ctx context.Context, _ *chromedp.Target) (R, error) {
		return chromedp.CallBrowser(ctx, command, params)
	})
}

type answer[T any] struct {
	Value   T      `json:"value"`
	Refusal string `json:"refusal"`
}

// ask calls one of the functions of page.js.
func ask[T any](b *Browser, function string, args ...string) T {
	b.t.Helper()
	call, _ := json.Marshal([][]string{b.scope, {function}, args}) // Strings always encode.
	script := fmt.Sprintf("(%s)(...%s)", pageScript, call)
	got := must(b, "look at the page", chromedp.Evaluate[answer[T]](script, chromedp.EvalAwaitPromise))
	if got.Refusal != "" {
		b.fail("%s", got.Refusal)
	}
	return got.Value
}

// Eval runs JavaScript, waits for it if it is a promise, and decodes its value as JSON into result, unless that is nil.
func (b *Browser) Eval(script string, result any) {
	b.t.Helper()
	value := must(b, "run "+script, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
	if result == nil {
		return
	}
	if err := json.Unmarshal(value, result); err != nil {
		b.fail("%s gave %q: %v", script, value, err)
	}
}
