#!/usr/bin/env bash
# The autograder needs only python3. The other packages are for the submissions.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends python3 {{ packages }}
