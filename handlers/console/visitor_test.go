package console_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
)

// A visitor uses the console with no browser, so it runs no script, and sees each redirect.
type visitor struct {
	site   *site
	cookie string
}

func (s *site) signIn(key string) visitor {
	s.t.Helper()
	cookie := s.sessionCookie(key)
	return visitor{site: s, cookie: cookie.Name + "=" + cookie.Value}
}

func (s *site) sessionCookie(key string) *http.Cookie {
	s.t.Helper()
	cookies := visitor{site: s}.post(http.StatusSeeOther, "/sign-in", "form=sign-in&key="+key).Cookies()
	if len(cookies) != 1 {
		s.t.Fatalf("signing in set %d cookies", len(cookies))
	}
	return cookies[0]
}

// send takes a path under the console's root, and then pairs of header names and values.
func (v visitor) send(method, path, form string, headers ...string) answer {
	v.site.t.Helper()
	header := http.Header{"Cookie": {v.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	got := v.site.send(method, "/console"+path, form, header)
	policy := got.Header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
		got.Header.Get("Cache-Control") != "no-store" {
		v.site.t.Errorf("%s has the headers %v", path, got.Header)
	}
	return got
}

func (v visitor) expect(status int, method, path, form string, headers ...string) answer {
	v.site.t.Helper()
	got := v.send(method, path, form, headers...)
	if got.StatusCode != status {
		v.site.t.Errorf("%s %s %.80s answered %d, want %d", method, path, form, got.StatusCode, status)
	}
	return got
}

func (v visitor) get(status int, path string) answer {
	v.site.t.Helper()
	return v.expect(status, http.MethodGet, path, "")
}

func (v visitor) post(status int, path, form string, headers ...string) answer {
	v.site.t.Helper()
	return v.expect(status, http.MethodPost, path, form, headers...)
}

// fieldOf gives what a page's first field of a name holds.
func fieldOf(page answer, name string) string {
	found := regexp.MustCompile(`name="` + name + `"[^>]* value="([^"]*)"`).FindStringSubmatch(page.text)
	if found == nil {
		page.t.Fatalf("there is no field %s in:\n%.2000s", name, page.text)
	}
	return html.UnescapeString(found[1])
}

var (
	formsOnPage  = regexp.MustCompile(`(?s)<form[^>]*method="post".*?</form>`)
	inputsInForm = regexp.MustCompile(`<input [^>]*?name="([^"]*)"[^>]*? value="([^"]*)"[^>]*>`)
)

// An openForm is a form in a page that was loaded at some time, and may be sent at any later one.
type openForm struct {
	v      visitor
	path   string
	values url.Values
}

// formIn gives the first form of a name in a page, holding what a browser would send.
func (v visitor) formIn(page answer, path, name string) openForm {
	v.site.t.Helper()
	for _, source := range formsOnPage.FindAllString(page.text, -1) {
		values := url.Values{}
		for _, input := range inputsInForm.FindAllStringSubmatch(source, -1) {
			if !strings.Contains(input[0], `type="checkbox"`) || strings.Contains(input[0], " checked") {
				values.Add(input[1], html.UnescapeString(input[2]))
			}
		}
		if strings.Contains(source, `<input type="hidden" name="roles">`) {
			values.Add("roles", "")
		}
		if values.Get("form") == name {
			return openForm{v: v, path: path, values: values}
		}
	}
	v.site.t.Fatalf("%s has no form %s:\n%.3000s", path, name, page.text)
	return openForm{}
}

// fill loads a page, and types into one of its forms. What is typed is given as a query.
func (v visitor) fill(path, name, typed string) openForm {
	v.site.t.Helper()
	form := v.formIn(v.get(http.StatusOK, path), path, name)
	fields, err := url.ParseQuery(typed)
	if err != nil {
		v.site.t.Fatal(err)
	}
	for field, values := range fields {
		form.values[field] = values
	}
	return form
}

func (f openForm) send(status int) answer {
	f.v.site.t.Helper()
	return f.v.post(status, f.path, f.values.Encode())
}

// follow gives the page that a form led to, with its notice.
func (v visitor) follow(sent answer) answer {
	v.site.t.Helper()
	for _, cookie := range sent.Cookies() {
		v.cookie += "; " + cookie.Name + "=" + cookie.Value
	}
	return v.get(http.StatusOK, strings.TrimPrefix(sent.Header.Get("Location"), "/console"))
}
