"""A small repository with a live decision, the one that it replaced, and an archived design."""

OLD = "docs/decisions/ADR-0001-server.md"
LIVE = "docs/decisions/ADR-0002-client.md"
ARCHIVED = "docs/99-archive/환불 설계.md"
SHARED_SENTENCE = "Checkout needs a delivery address from every customer."
SHARED_CODE = "const address = await loadAddressForCustomer(customer, options);"
OLD_BODY = f"""\
# Addresses live on the server

{SHARED_SENTENCE}

## Decision

We keep every address in the ZEBRA table, so that a returning customer never has to type one again.
Short ZEBRA

```js
{SHARED_CODE}
zebra.save(address);
}});
```

Rows of the ZEBRA table are replicated to each region overnight.
"""
LIVE_BODY = (
    f"# Addresses stay on the client\n\n{SHARED_SENTENCE}\n\nThe browser keeps each address, PANDA style.\n"
)
SOURCE = f"// {SHARED_SENTENCE}\n{SHARED_CODE}\n}});\n"


def furnish(project):
    project.run("init", "--host", "claude", "--language", "en")
    retired = {
        "superseded_by": "ADR-0002",
        "watch": "[save_address]",
        "summary": "Keep all addresses in ZEBRA for ever",
    }
    project.doc(OLD, "ADR-0001", "Addresses live on the server", "superseded", OLD_BODY, **retired)
    live = {"supersedes": "[ADR-0001]", "governs": "[src/pay/**]", "summary": "Never store an address"}
    project.doc(LIVE, "ADR-0002", "Addresses stay on the client", "current", LIVE_BODY, **live)
    body = "환불은 ZEBRA 큐에 넣어서 매일 밤 한꺼번에 처리한다.\n\n"
    body += "返金はすべて夜間のバッチ処理でまとめて実行するZEBRA。\n"
    project.doc(ARCHIVED, "SPEC-0001", "환불 설계", "archived", body, type="spec")
    project.write("src/pay/checkout.js", SOURCE)
    project.commit("Furnish")
