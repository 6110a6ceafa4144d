name: rekal
description: Tells a pull request's reviewer what was asked for, decided and rejected, and which earlier decisions the change undoes.

inputs:
  archive:
    description: The address of an archive of rekal, or a file. By default, that of this action's release.
  sha256:
    description: The archive's checksum. A file needs it. By default it is read from beside the address.
  remote:
    description: The HTTPS address of the repository that has the packs, if that is not this one.
  remote-token:
    description: A token that can read that repository.
  publish:
    description: Set to true to let all who can read the pull request see quotes from that repository.
    default: "false"

runs:
  using: composite
  steps:
    # Values reach the script as variables, so that no shell reads them as code.
    - run: bash "$GITHUB_ACTION_PATH/action/run"
      shell: bash
      continue-on-error: true
      env:
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        INPUT_REMOTE: ${{ inputs.remote }}
        INPUT_REMOTE_TOKEN: ${{ inputs.remote-token }}
        INPUT_PUBLISH: ${{ inputs.publish }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        JOB_TOKEN: ${{ github.token }}
