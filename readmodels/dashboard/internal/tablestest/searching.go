package tablestest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

// A searchCase is a link, with searches that must find it and searches that must not.
type searchCase struct {
	title         domain.Title
	tags          []domain.Tag
	url           domain.Destination
	finds, misses []string
}

func (f *fixture) checkSearches(cases []searchCase) {
	f.t.Helper()
	codeOf := func(i int) domain.Code { return domain.Code(fmt.Sprint("c", i)) }
	for i, c := range cases {
		created := testlog.Created(codeOf(i))
		created.Title = c.title
		created.Tags = c.tags
		if c.url != "" {
			created.URL = c.url
		}
		f.log.Write(created.Code, created)
	}
	f.catchUp()
	for i, c := range cases {
		for _, search := range slices.Concat(c.finds, c.misses) {
			found := slices.Contains(f.everyPage(dashboard.Filter{Search: search}), codeOf(i))
			if want := slices.Contains(c.finds, search); found != want {
				f.t.Errorf("searching %q %q %q for %q: found is %t", c.title, c.tags, c.url, search, found)
			}
		}
	}
}

func searchFolds(_ *testing.T, f *fixture) {
	cafe := []string{"cafe", "CAFÉ", "cafe\u0301", "GRÖSSE", "größe", "GRÖẞE", "grosse cafe", "cafe \u0301"}
	nothing := []string{"\u0301", "\u200b", "\u00ad \ufe0f", "´", "cafe\u0301s"}
	f.checkSearches([]searchCase{
		{title: "Café Größe", finds: cafe, misses: nothing},
		{title: "Cafe\u0301 Gro\u0308ße", finds: cafe, misses: nothing},
		{title: "Cafe Grosse", finds: cafe, misses: nothing},
		{title: "ΟΔΟΣ", finds: []string{"οδος", "οδός", "οδοσ"}},
		{title: "ᾠδή", finds: []string{"ΩΔΗ"}},
		{title: "İSTANBUL ılık", finds: []string{"istanbul", "ıstanbul", "ILIK", "ilik"}},
		{title: "Ｍｅｎｕ ２０ oﬃce", finds: []string{"menu 20", "ＯＦＦＩＣＥ"}, misses: []string{"％", "ｍ＿ｎｕ", "＼"}},
		{title: "Søren Łódź Đà Nẵng Œuvre", finds: []string{"soren", "lodz", "da nang", "oeuvre", "SØREN"}},
		{title: "Speise\u00adkarte it´s", finds: []string{"speisekarte", "it´s"}},
		{tags: []domain.Tag{"Crème", "Brûlée"}, finds: []string{"creme BRULEE"}, misses: []string{"cremebrulee"}},
		{title: "Ёлка мой", finds: []string{"елка", "МОЙ", "мои\u0306"}, misses: []string{"мои"}},
		{title: "שָׁלוֹם مُحَمَّد", finds: []string{"שלום", "محمد", "محـمد"}},
		{title: "한국어", finds: []string{"한국", "\u1112\u1161\u11ab"}, misses: []string{"하", "구", "\u11ab국"}},
		{title: "\u1112\u1161\u11ab", finds: []string{"한"}, misses: []string{"하"}},
		{title: "ㅋㅋㅠㅠ", finds: []string{"ㅋㅋ", "ㅠㅠ"}, misses: []string{"큐"}},
		{title: "がっこう パン", finds: []string{"が", "か\u3099っこう", "ﾊﾟﾝ"}, misses: []string{"か", "かっこう", "ハン"}},
		{title: "かっこう", finds: []string{"か"}, misses: []string{"が"}},
		{title: "कुल किताब", finds: []string{"कुल", "किताब"}, misses: []string{"कल", "कताब", "कूल"}},
		{title: "กิน ทำงาน", finds: []string{"กิน", "ทำงาน"}, misses: []string{"กน", "กัน", "าง"}},
		{title: "a≠b", finds: []string{"a≠b"}, misses: []string{"a=b"}},
		{title: "❤\ufe0f", finds: []string{"❤"}},
	})
}

func searchReadsDestinations(_ *testing.T, f *fixture) {
	books := []string{"bücher", "BÜCHER", "bucher", "xn--bcher-kva", "https://bücher.example/"}
	f.checkSearches([]searchCase{
		{url: "https://xn--bcher-kva.example/", finds: books, misses: []string{"büchse"}},
		{url: "HTTPS://WWW.XN--BCHER-KVA.example:8443", finds: []string{"www.bücher.example:8443"}},
		{url: "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe", finds: []string{
			"bücher.example/größe", "bücher.example/gr%C3%B6%C3%9Fe",
			"xn--bcher-kva.example/größe", "xn--bcher-kva.example/gr%c3%b6%c3%9fe",
		}},
		{url: "https://xn--r8jz45g.xn--zckzah/", finds: []string{"例え.テスト"}},
		{url: "https://xn--99999999.xn--bcher-kva.example/", finds: []string{"xn--99999999.bücher"}},
		{url: "https://example.org/xn--bcher-kva", misses: []string{"bücher"}},
		{url: "https://example.org/100%/Cafe%CC%81s?off=5%", finds: []string{"100%/cafés", "off=5%"}},
	})
}

func searchLengthened(t *testing.T, f *fixture) {
	// Each of these signs folds to several letters, so the search has more trigrams than characters.
	var signs strings.Builder
	for sign := '\u3300'; sign <= '\u33ff'; sign++ {
		signs.WriteRune(sign)
	}
	phrases := strings.Repeat("ﷺ", 256)
	f.checkSearches([]searchCase{
		{title: domain.Title(signs.String()), finds: []string{signs.String()}, misses: []string{phrases}},
		{title: domain.Title(phrases), finds: []string{phrases}, misses: []string{signs.String()}},
		{title: domain.Title(strings.Repeat("㍿", 200)), finds: []string{"株式会社"}},
	})
	f.log.Write("c2", domain.LinkDescribed{Title: "Crêpes"})
	f.catchUp()
	for search, want := range map[string]string{"crepes": "[c2]", "株式会社株": "[]"} {
		if got := fmt.Sprint(f.everyPage(dashboard.Filter{Search: search})); got != want {
			t.Errorf("after an edit, %q finds %s, want %s", search, got, want)
		}
	}
}

func searchNames(t *testing.T, f *fixture) {
	for id, name := range map[domain.AccountID]domain.AccountName{"a": "Åsa Groß", "b": "Asa Gross", "c": "Ben"} {
		created := domain.AccountCreated{AccountID: id, Profile: domain.Profile{Name: name}}
		f.log.WriteStream(eventstore.AccountStream(id), created)
	}
	f.catchUp()
	queries := dashboard.NewQueries(f.tables, f.log)
	for search, want := range map[string]int{"": 3, "asa gross": 2, "ÅSA": 2, "ｂｅｎ": 1, "\u0301": 0, "´": 0, "％": 0} {
		found, err := queries.Accounts(t.Context(), search, "", 10)
		f.check(err)
		if len(found.Items) != want {
			t.Errorf("%q finds %d accounts, want %d", search, len(found.Items), want)
		}
	}
	named, err := queries.OwnersNamed(t.Context(), "asa gross")
	f.check(err)
	if len(named) != 1 || named[0].ID != "b" {
		t.Errorf("the whole name picks %v, want only b", named)
	}
}
