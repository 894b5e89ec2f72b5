"""Creates a workflow through a controller with Hera, waits for it and reads its log."""
import os
import sys

from hera.exceptions import Forbidden
from hera.shared import global_config
from hera.workflows import Container, Workflow, WorkflowsService

global_config.host, global_config.namespace, image = sys.argv[1:]
writer, reader = os.environ["WRITER"], os.environ["READER"]


def workflow(token):
    service = WorkflowsService(token=token)
    with Workflow(name="from-hera", entrypoint="say", workflows_service=service) as made:
        Container(name="say", image=image, command=["echo", "through"])
    return made, service


try:
    workflow(reader)[0].create()
except Forbidden:
    print("the reader is refused")

made, service = workflow(writer)
made.lint()
print(made.create(wait=True, poll_interval=3).status.phase)

# Hera doesn't unwrap a streamed message, from any server, so the answer to its request is read here.
answers = []
service.session.hooks["response"].append(lambda answer, **_: answers.append(answer))
service.workflow_logs("from-hera", container="main")
print(answers[0].json()["result"]["content"])
