"""Drives a server with Hera, Argo's Python client, which parses every answer into its own models."""
import sys
import time

from hera.exceptions import AlreadyExists, BadRequest, NotFound, Unauthorized
from hera.shared import global_config
from hera.workflows import (
    DAG, ClusterWorkflowTemplate, Container, CronWorkflow, Parameter, Steps, Suspend, Workflow, WorkflowsService,
    WorkflowTemplate, models,
)

global_config.host, global_config.token = sys.argv[1:]
global_config.namespace = "team"
service = WorkflowsService()


def refused(error, action):
    try:
        action()
    except error as caught:
        return str(caught)
    raise AssertionError(f"no {error.__name__}")


def say(text):
    return Container(name="say", image="alpine", command=["echo", text], inputs=[Parameter(name="word", default="hello")])


def log_of(name):
    """Hera doesn't unwrap a streamed message, from any server, so the answer to its request is read here."""
    answers = []
    service.session.hooks["response"].append(lambda answer, **_: answers.append(answer))
    service.workflow_logs(name, container="main")
    return answers[0].json()["result"]["content"]


with Workflow(name="diamond", entrypoint="main", labels={"from": "hera"}) as diamond:
    echo = say("{{inputs.parameters.word}}")
    with DAG(name="main"):
        a, b, c, d = (echo(name=name, arguments={"word": name}) for name in "abcd")
        a >> [b, c] >> d
assert diamond.lint().metadata.name == "diamond"
done = diamond.create(wait=True, poll_interval=1)
assert done.status.phase == "Succeeded" and done.status.progress == "4/4", done.status
refused(AlreadyExists, diamond.create)
assert [each.metadata.name for each in service.list_workflows(label_selector="from=hera").items] == ["diamond"]
assert service.get_archived_workflow(done.metadata.uid).metadata.name == "diamond"
again = service.resubmit_workflow("diamond", models.WorkflowResubmitRequest())
assert again.metadata.name.startswith("diamond-")
service.delete_workflow("diamond")
refused(NotFound, lambda: service.get_workflow("diamond"))

with Workflow(name="wrong", entrypoint="say") as wrong:
    say("{{inputs.parameters.wrod}}")
assert 'did you mean' in refused(BadRequest, wrong.lint)

with Workflow(generate_name="gated-", entrypoint="main") as gated:
    gate, echo = Suspend(name="gate"), say("through")
    with Steps(name="main"):
        gate()
        echo()
gated.create()
while not any(node.type == "Suspend" for node in service.get_workflow(gated.name).status.nodes.values()):
    time.sleep(0.05)
service.resume_workflow(gated.name, models.WorkflowResumeRequest())
assert gated.wait(poll_interval=1).status.phase == "Succeeded"
print("log:", log_of(gated.name))

for kind in WorkflowTemplate, ClusterWorkflowTemplate:
    with kind(name="greet", entrypoint="say") as template:
        echo = say("first")
    template.lint()
    template.create()
    echo.command = ["echo", "second"]
    assert template.update().metadata.resource_version == "2"
    options = models.WorkflowSubmitRequest(resource_kind=kind.__name__, resource_name="greet")
    assert service.submit_workflow(options).status.stored_workflow_template_spec.templates[0].container.command[1] == "second"
assert len(service.list_workflow_templates().items) == len(service.list_cluster_workflow_templates().items) == 1

with CronWorkflow(name="clock", entrypoint="say", schedule="@every 1s") as cron:
    say("tick")
cron.lint()
cron.create()
while not getattr(cron.get().status, "last_scheduled_time", None):
    time.sleep(0.2)
assert service.suspend_cron_workflow("clock", models.CronWorkflowSuspendRequest()).spec.suspend
cron.schedule = "0 0 1 1 *"
assert cron.update().spec.schedule == "0 0 1 1 *"
service.delete_cron_workflow("clock")

assert "windlass" in service.get_version().version
service.get_info(), service.get_user_info()
refused(Unauthorized, WorkflowsService(token="wrong").list_workflows)
print("all well")
