# A job for .gitlab-ci.yml. It fails a merge request that brings a new error, and attaches the report.
# Set FLUXWARD_IMAGE to an image that has fluxward, git, and kustomize or kubectl.
fluxward:
  image: $FLUXWARD_IMAGE
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  script:
    - status=0
    - fluxward check --base "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --fail-on new --output markdown > fluxward.md || status=$?
    - cat fluxward.md
    - exit $status
  artifacts:
    when: always
    expose_as: fluxward
    paths: [fluxward.md]
