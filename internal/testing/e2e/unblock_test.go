package e2e

import (
	"net/http"
	"testing"
)

// blockTwice makes a link with a block for phishing and another on a legal order, and gives their IDs.
func (d *deployment) blockTwice(code string) (phishing, order string) {
	d.t.Helper()
	d.admin.create(object{"url": lunch, "alias": code})
	d.admin.ok("POST /links/"+code+"/block", object{"reason": "Phishing"})
	blocks := d.admin.ok("POST /links/"+code+"/block", object{"reason": "Court order", "ground": "law"}).Blocks
	return blocks[0].ID, blocks[1].ID
}

func TestUnblockLiftsSeveralBlocksOnlyWhenToldTo(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)
	phishing, order := d.blockTwice("menu")
	const unblock = "POST /links/menu/unblock"

	for _, body := range []object{{"reason": "No"}, {"reason": "No", "all": false, "blockId": nil}} {
		contains(t, d.admin.expect(http.StatusConflict, unblock, body).text, "block-ambiguous", phishing, order)
	}
	d.admin.expect(http.StatusUnprocessableEntity, unblock, object{"reason": "No", "all": true, "blockId": order})
	contains(t, cli.try("links", "unblock", "menu", "--reason=No").log, "--block-id", "--all", order)
	for range 2 {
		left := d.admin.ok(unblock, object{"reason": "A false alarm", "blockId": phishing}).Blocks
		if len(left) != 1 || left[0].ID != order {
			t.Fatalf("lifting one block left %+v", left)
		}
	}
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")

	d.blockTwice("sale")
	cli.run("links", "unblock", "sale", "--reason=No", "--all")
	d.visit("/sale", http.StatusFound, lunch)
}

func TestAnAppealShowsEveryBlockThatUpholdingItWouldLift(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	phishing, order := d.blockTwice("menu")
	appeal := d.admin.make("/links/menu/appeals", object{"statement": "It is my shop"})
	later := d.admin.ok("POST /links/menu/block", object{"reason": "Made since"}).Blocks[2].ID
	d.admin.current("/appeals")

	v, _ := d.signIn("/console", d.account("Desk", "reviewer").key)
	queue := v.get(http.StatusOK, "/appeals").text
	contains(t, queue, "Phishing", "on the ground of the law", "Court order")
	lacks(t, queue, "Made since")
	contains(t, v.get(http.StatusOK, "/appeals/"+appeal).text, "lifts 2 blocks", "Court order</bdi>” (law)")

	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)
	both := phishing + " (policy), " + order + " (law)"
	contains(t, cli.run("appeals", "show", appeal), both)
	listed := cli.run("appeals")
	contains(t, listed, both)
	lacks(t, listed, later)
}

func TestUpholdingAnAppealLiftsALegalOrderWithOthersOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	desk := d.account("Desk", "reviewer")
	v, _ := d.signIn("/console", desk.key)
	cli := d.with("LINKLEDGER_SERVER="+d.api.url, "LINKLEDGER_KEY="+desk.key)
	for code, uphold := range map[string]func(appeal string){
		"by-api": func(appeal string) {
			desk.expect(http.StatusOK, "POST /appeals/"+appeal+"/decision", object{"outcome": "upheld", "all": true})
		},
		"by-cli": func(appeal string) { cli.run("appeals", "uphold", appeal, "--all") },
		"by-page": func(appeal string) {
			contains(t, v.get(http.StatusOK, "/appeals/"+appeal).text, `name="all" value="yes"`, "Lift all 2 blocks")
			v.post(http.StatusSeeOther, "/appeals/"+appeal, "form=decide&action=upheld&all=yes")
		},
	} {
		d.blockTwice(code)
		appeal := d.admin.make("/links/"+code+"/appeals", object{"statement": "It is not phishing"})
		refused := desk.expect(http.StatusConflict, "POST /appeals/"+appeal+"/decision", object{"outcome": "upheld"})
		contains(t, refused.text, "block-ambiguous")
		v.post(http.StatusConflict, "/appeals", "form=decide&action=upheld&case="+code+":"+appeal)
		d.visit("/"+code, http.StatusUnavailableForLegalReasons, "")
		uphold(appeal)
		d.visit("/"+code, http.StatusFound, lunch)
	}
}
