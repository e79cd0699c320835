package api

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"linkledger/audit"
	"linkledger/domain"
	"linkledger/wire"
)

// shapes has a value of each route's request type, and of its answer's. An answer that differs with the status has
// that after the route's name.
var shapes = map[string]struct{ request, answer any }{
	"POST /links":                        {wire.Shorten{}, wire.Link{}},
	"GET /challenge":                     {nil, wire.Challenge{}},
	"POST /links/{code}/transfer":        {wire.Transfer{}, wire.Link{}},
	"POST /bulk/links":                   {bulkLinks{}, wire.Results[wire.BulkResult]{}},
	"POST /bulk/imports":                 {wire.Import{}, wire.Results[wire.ImportResult]{}},
	"GET /links":                         {nil, wire.LinkList{}},
	"GET /links/{code}":                  {nil, wire.Link{}},
	"GET /links/{code}/qr":               {},
	"GET /tags":                          {nil, wire.List[wire.TagCount]{}},
	"GET /changes":                       {nil, wire.Changes{}},
	"PATCH /bulk/links":                  {wire.EditLinks{}, wire.Results[wire.BulkResult]{}},
	"GET /resolve":                       {nil, wire.Resolved{}},
	"PATCH /links/{code}":                {wire.EditLink{}, wire.Link{}},
	"DELETE /links/{code}":               {nil, wire.Link{}},
	"POST /links/{code}/disable":         {wire.Reason{}, wire.Link{}},
	"POST /links/{code}/enable":          {wire.Reason{}, wire.Link{}},
	"POST /links/{code}/restore":         {wire.Reason{}, wire.Link{}},
	"POST /links/{code}/purge":           {wire.Reason{}, wire.Link{}},
	"POST /links/{code}/block":           {wire.BlockLink{}, wire.Link{}},
	"POST /links/{code}/unblock":         {wire.UnblockLink{}, wire.Link{}},
	"GET /links/{code}/stats":            {nil, wire.Stats{}},
	"GET /clicks":                        {nil, nil},
	"GET /stats":                         {nil, wire.Stats{}},
	"GET /links/{code}/history":          {nil, wire.List[wire.Entry]{}},
	"GET /audit/events":                  {nil, wire.List[wire.LogEntry]{}},
	"POST /accounts":                     {wire.CreateAccount{}, wire.Account{}},
	"GET /accounts":                      {nil, wire.List[wire.Account]{}},
	"GET /accounts/{id}":                 {nil, wire.Account{}},
	"PATCH /accounts/{id}":               {wire.EditAccount{}, wire.Account{}},
	"POST /accounts/{id}/keys":           {wire.AddKey{}, wire.AddedKey{}},
	"DELETE /accounts/{id}/keys/{keyId}": {nil, wire.Account{}},
	"POST /accounts/{id}/suspend":        {wire.Reason{}, wire.Account{}},
	"POST /accounts/{id}/reinstate":      {wire.Reason{}, wire.Account{}},
	"POST /accounts/{id}/deactivate":     {wire.Deactivate{}, wire.Account{}},
	"POST /accounts/{id}/reactivate":     {wire.Reason{}, wire.Account{}},
	"POST /accounts/{id}/transfer":       {wire.Transfer{}, wire.Account{}},
	"GET /owners":                        {nil, wire.FoundOwner{}},
	"GET /quota":                         {nil, domain.Allowance{}},
	"GET /links/{code}/evidence":         {nil, audit.Evidence{}},
	"GET /audit/log":                     {nil, wire.List[audit.Disclosure]{}},
	"GET /audit/checkpoint":              {nil, wire.Checkpoint{}},
	"GET /audit/consistency":             {nil, audit.ConsistencyProof{}},
	"GET /audit/restarts":                {nil, audit.RestartList{}},
	"POST /audit/acknowledge":            {wire.Reason{}, wire.Checkpoint{}},
	"GET /audit/key":                     {nil, wire.PublicKey{}},
	"GET /audit/keys":                    {nil, wire.List[wire.SigningKey]{}},
	"POST /audit/change-key":             {wire.ChangeSigningKey{}, wire.PublicKey{}},
	"POST /reports":                      {wire.FileReport{}, wire.Receipt{}},
	"GET /reports":                       {nil, wire.List[wire.ReportCase]{}},
	"POST /reports/{id}/decision":        {wire.DecideReport{}, wire.Report{}},
	"GET /links/{code}/reports":          {nil, wire.List[wire.Report]{}},
	"GET /reports/{id}":                  {nil, wire.Report{}},
	"DELETE /reports/{id}/contact":       {nil, wire.Report{}},
	"POST /links/{code}/appeals":         {wire.FileAppeal{}, wire.Appeal{}},
	"GET /notices":                       {nil, wire.List[wire.Notice]{}},
	"GET /appeals":                       {nil, wire.List[wire.Appeal]{}},
	"GET /appeals/{id}":                  {nil, wire.Appeal{}},
	"POST /appeals/{id}/decision":        {wire.DecideAppeal{}, wire.Appeal{}},
	"POST /sweeps":                       {wire.StartSweep{}, wire.Sweep{}},
	"POST /sweeps 200":                   {nil, wire.SweepPreview{}},
	"GET /sweeps":                        {nil, wire.List[wire.Sweep]{}},
	"GET /sweeps/{id}":                   {nil, wire.Sweep{}},
	"POST /sweeps/{id}/undo":             {wire.Reason{}, wire.Sweep{}},
	"POST /rules":                        {wire.AddRule{}, wire.Rule{}},
	"GET /rules":                         {nil, wire.List[wire.Rule]{}},
	"DELETE /rules/{id}":                 {nil, wire.Rule{}},
	"GET /transparency":                  {nil, wire.Transparency{}},
	"POST /webhooks":                     {wire.AddWebhook{}, wire.Webhook{}},
	"GET /webhooks":                      {nil, wire.List[wire.Webhook]{}},
	"GET /webhooks/{id}":                 {nil, wire.Webhook{}},
	"GET /webhooks/{id}/deliveries":      {nil, wire.List[wire.Delivery]{}},
	"POST /webhooks/{id}/test":           {wire.Reason{}, wire.Delivery{}},
	"POST /webhooks/{id}/skip":           {wire.SkipEvent{}, wire.Webhook{}},
	"POST /webhooks/{id}/replay":         {wire.ReplayEvents{}, wire.Webhook{}},
	"POST /webhooks/{id}/rotate":         {wire.Reason{}, wire.Webhook{}},
	"POST /webhooks/resume":              {wire.Reason{}, wire.Deliveries{}},
	"DELETE /webhooks/{id}":              {nil, wire.Webhook{}},

	"POST /links/{code}/hold":     {wire.Reason{}, wire.Link{}},
	"POST /links/{code}/release":  {wire.ReleaseHold{}, wire.Link{}},
	"POST /accounts/{id}/hold":    {wire.Reason{}, wire.Account{}},
	"POST /accounts/{id}/release": {wire.ReleaseHold{}, wire.Account{}},
	"GET /holds":                  {nil, wire.List[wire.Hold]{}},
	"GET /links/{code}/erasure":   {nil, wire.ErasurePreview{}},
	"POST /links/{code}/erase":    {wire.EraseLink{}, wire.Link{}},
	"GET /reports/{id}/erasure":   {nil, wire.ErasurePreview{}},
	"POST /reports/{id}/erase":    {wire.Reason{}, wire.Report{}},

	"POST /short-domains":         {wire.AddShortDomain{}, wire.ShortDomain{}},
	"GET /short-domains":          {nil, wire.List[wire.ShortDomain]{}},
	"GET /short-domains/{name}":   {nil, wire.ShortDomain{}},
	"PATCH /short-domains/{name}": {wire.EditShortDomain{}, wire.ShortDomain{}},

	"POST /teams":                            {wire.NameTeam{}, wire.Team{}},
	"GET /teams":                             {nil, wire.List[wire.Team]{}},
	"GET /teams/{id}":                        {nil, wire.Team{}},
	"PATCH /teams/{id}":                      {wire.NameTeam{}, wire.Team{}},
	"GET /teams/{id}/members":                {nil, wire.List[wire.Member]{}},
	"PUT /teams/{id}/members/{accountId}":    {wire.SetMember{}, wire.Member{}},
	"DELETE /teams/{id}/members/{accountId}": {nil, wire.Member{}},
}

// bulkLinks is a bulkBody with its items decoded.
type bulkLinks struct {
	Links []wire.BulkLink `json:"links"`
}

func TestTheDocumentsSchemasHaveTheFieldsOfTheGoTypes(t *testing.T) {
	c := comparison{t: t, documented: map[property]string{}, declared: map[property]bool{}}
	for name, operation := range operations(t) {
		shape, listed := shapes[name]
		if !listed || (operation.RequestBody == nil) != (shape.request == nil) {
			t.Errorf("%s is missing from the test's table, or differs from it in having a body", name)
			continue
		}
		if shape.request != nil {
			schema := operation.RequestBody.Value.Content.Get("application/json").Schema.Value
			c.compare(name+" request", schema, reflect.TypeOf(shape.request))
		}
		for status, response := range operation.Responses.Map() {
			answer := shape.answer
			if special, found := shapes[name+" "+status]; found {
				answer = special.answer
			} else if status[0] != '2' {
				answer = wire.Problem{}
			}
			for mediaType, content := range response.Value.Content {
				if strings.HasSuffix(mediaType, "json") {
					c.compare(name+" "+status, content.Schema.Value, reflect.TypeOf(answer))
				}
			}
		}
	}
	// Two types may share a schema, as Entry and LogEntry do, so this waits until all have been seen.
	for p, where := range c.documented {
		if !c.declared[p] {
			t.Errorf("%s: openapi.yaml has the field %s, but no Go type does", where, p.name)
		}
	}
}

// A property is one field of one schema.
type property struct {
	schema *openapi3.Schema
	name   string
}

// A comparison walks schemas and Go types side by side.
type comparison struct {
	t *testing.T
	// documented has every property that was met, with where.
	documented map[property]string
	// declared has those that a Go type has a field for.
	declared map[property]bool
}

func (c comparison) compare(where string, schema *openapi3.Schema, goType reflect.Type) {
	switch {
	case goType.Kind() == reflect.Pointer:
		c.compare(where, schema, goType.Elem())
	case goType.Kind() == reflect.Slice && schema.Items != nil:
		c.compare(where+"[]", schema.Items.Value, goType.Elem())
	case goType.Kind() == reflect.Struct && !goType.Implements(reflect.TypeFor[json.Marshaler]()):
		c.compareFields(where, schema, goType)
	case len(propertiesOf(schema)) > 0:
		c.t.Errorf("%s: openapi.yaml has an object, but the Go type is %v", where, goType)
	}
}

func (c comparison) compareFields(where string, schema *openapi3.Schema, goType reflect.Type) {
	properties := propertiesOf(schema)
	for _, p := range properties {
		c.documented[p] = where
	}
	for _, f := range fieldsOf(reflect.New(goType).Elem()) {
		i := slices.IndexFunc(properties, func(p property) bool { return p.name == f.name })
		if i < 0 {
			c.t.Errorf("%s: %v has the field %s, but openapi.yaml does not", where, goType, f.name)
			continue
		}
		c.declared[properties[i]] = true
		c.compare(where+"."+f.name, properties[i].schema.Properties[f.name].Value, f.value.Type())
	}
}

func propertiesOf(schema *openapi3.Schema) []property {
	var properties []property
	for name := range schema.Properties {
		properties = append(properties, property{schema: schema, name: name})
	}
	for _, part := range schema.AllOf {
		properties = append(properties, propertiesOf(part.Value)...)
	}
	return properties
}
