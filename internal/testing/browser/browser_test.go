package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

const (
	head = `<!doctype html><link rel="icon" href="data:,">`
	form = head + `<form method="post" action="/">
<label>Name <input name="name" value="old" aria-describedby="why" autofocus></label>
<p id="why" class="error">Too old.</p>
<label>Size <select name="size"><option value="s">Small<option value="l">Large</select></label>
<label for="when">When</label><input id="when" name="when" type="datetime-local">
<label><input type="checkbox" name="sure"> Sure</label>
<div style="height: 200vh"></div>
<button name="how" value="later">Save for later</button><button>Save</button>
<aside><button name="how" value="aside">Save</button></aside>
</form>
<details><summary>More</summary><a href="/file">Get the file</a></details>
<button aria-label="Copy it"
  onclick="navigator.clipboard.writeText('copied').then(() => this.textContent = 'Done')">*</button>
<form method="post" action="/moved"><button>Move</button></form>`
)

func site(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, form) })
	mux.HandleFunc("POST /{$}", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		w.WriteHeader(http.StatusUnprocessableEntity)
		fmt.Fprint(w, form, "<p>Got ", r.PostForm)
	})
	mux.Handle("POST /moved", http.RedirectHandler("/?moved", http.StatusSeeOther))
	mux.HandleFunc("GET /file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		fmt.Fprint(w, "content")
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFormsByMouseAndKeyboard(t *testing.T) {
	url, b := site(t), Start(t)
	b.Open(url)
	equal(t, b.Status(), 200)
	equal(t, b.ErrorBeside("Name"), "Too old.")
	b.Fill("Name", "")
	equal(t, b.Value("Name"), "")
	b.Fill("Name", "new")
	b.Choose("Size", "Large")
	b.Fill("When", "2030-01-02T03:04")
	b.Tick("Sure")
	b.Press("Save")
	b.ExpectStatus(422)
	b.Shows("Got map[name:[new] size:[l] sure:[on] when:[2030-01-02T03:04]]")

	b.Within("aside").Press("Save")
	b.ExpectStatus(422)
	b.Shows("how:[aside]")
	b.Within("aside").Lacks("Got")

	equal(t, b.Focused(), "Name")
	b.Fill("Name", "")
	b.Keys("Typed 1")
	b.PressEnter()
	b.ExpectStatus(422)
	b.Shows("name:[Typed 1]")
	b.Keys(Tab)
	equal(t, b.Focused(), "Size")

	b.DoublePress("Save")
	b.ExpectStatus(422)
	b.DoublePress("Move")
	equal(t, b.URL(), url+"/?moved")
	b.ExpectStatus(200)
}

func TestWhatStaysOnThePage(t *testing.T) {
	url, b := site(t), Start(t)
	b.Open(url)
	b.Open(url + "/#why")
	b.Lacks("Get the file")
	b.Click("More")
	equal(t, string(b.Download("Get the file")), "content")
	b.Click("Copy it")
	b.Shows("Done")
	equal(t, b.Clipboard(), "copied")

	b.Resize(390, 700)
	b.Dark(true)
	b.Zone("Asia/Tokyo")
	b.Eval(`document.cookie = "a=b"`, nil)
	b.ClearCookies()
	var device string
	b.Eval(
		`[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches,
			new Date().getTimezoneOffset(), document.cookie].join()`,
		&device,
	)
	equal(t, device, "390,true,-540,")

	path := filepath.Join(t.TempDir(), "page.png")
	b.Screenshot(path)
	if image, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(image, []byte("\x89PNG")) {
		t.Errorf("the screenshot is no PNG: %v", err)
	}
}
