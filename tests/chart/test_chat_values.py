from kubewiki_api.settings import Settings


def test_the_api_reads_what_the_values_say_of_chat(render, everything, monkeypatch):
    pod = render(**everything)["Deployment/kubewiki-api"]["spec"]["template"]["spec"]
    [container] = pod["containers"]
    variables = {each["name"]: each for each in container["env"]}
    for name in ("KUBEWIKI_CHAT", "KUBEWIKI_EMBED_APPS", "KUBEWIKI_BOTS"):
        monkeypatch.setenv(name, variables[name]["value"])
    settings = Settings.from_environment()
    chat, [app] = settings.chat, settings.embed_apps
    assert (chat.anonymous, chat.questions_per_minute) == (True, 5)
    secret = variables[chat.mcp_servers[1].token_variable]["valueFrom"]["secretKeyRef"]
    assert (secret["name"], chat.mcp_servers[0].token_variable) == ("tickets", None)
    assert {"name": "skill-0", "mountPath": f"{chat.skills_folder}/review"} in container[
        "volumeMounts"
    ]
    assert {"name": "skill-0", "configMap": {"name": "review", "optional": True}} in pod["volumes"]
    assert app.allows("https://www.example.com") and app.expose_private
    assert (app.monthly_budget.tokens, app.monthly_budget.usd) == (5_000_000, "2.5")

    slack, lark = settings.bots
    assert (slack.id, slack.expose_private, slack.api_url) == ("slack", False, None)
    assert (lark.id, lark.expose_private, lark.monthly_budget.tokens) == (
        "lark_eu",
        True,
        7 * 10**6,
    )
    mounted = {mount["mountPath"]: mount["name"] for mount in container["volumeMounts"]}
    for bot, name in ((slack, "slack-bot"), (lark, "lark")):
        secret = {"secretName": name, "optional": True}
        assert {"name": mounted[str(bot.secret_folder)], "secret": secret} in pod["volumes"]
