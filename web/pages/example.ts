export const EXAMPLE = `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  generateName: hello-
spec:
  entrypoint: main
  templates:
    - name: main
      dag:
        tasks:
          - name: greet
            template: say
            withItems: [Oslo, Lagos, Lima]
            arguments:
              parameters: [{ name: text, value: 'Hello, {{item}}' }]
          - name: leave
            template: say
            depends: greet
            arguments:
              parameters: [{ name: text, value: Goodbye }]
    - name: say
      inputs:
        parameters: [{ name: text }]
      container:
        image: busybox
        command: [echo, '{{inputs.parameters.text}}']
`;
