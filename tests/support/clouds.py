"""What the tests with real providers share."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.ansible import ROOT, environment, run_command

CLOUDS = ROOT / ".tools/clouds"
#: SLIPWAY_TEST_PLUGINS may name one more folder, for a provider that conda-forge lacks.
PLUGINS = [CLOUDS / "plugins", *map(Path, filter(None, [os.environ.get("SLIPWAY_TEST_PLUGINS")]))]


@dataclass
class Aws:
    url: str
    downloads: str
    log: Path

    @property
    def env(self):
        """The keys have the names that AWX's AWS credential gives them."""
        return {
            "AWS_ACCESS_KEY_ID": "testing",
            "AWS_SECRET_ACCESS_KEY": "aws-secret-marker",
            "AWS_REGION": "eu-west-1",
            "AWS_ENDPOINT_URL": self.url,
            # The provider puts the account before this name, so it cannot be an address. moto is its proxy.
            "AWS_ENDPOINT_URL_S3_CONTROL": "http://s3-control.test",
            "HTTP_PROXY": self.url,
            "S3_ENDPOINT": self.url,
            "S3_REGION": "eu-west-1",
            "S3_ACCESS_KEY_ID": "testing",
            "S3_SECRET_ACCESS_KEY": "aws-secret-marker",
            "KOPS_BASE_URL": f"{self.downloads}/1.36.2",
            "KOPS_FEATURE_FLAGS": "-ImageDigest",
        }

    def call(self, service, operation, **arguments):
        """Ask moto directly, with the boto3 that came with it."""
        call = f"boto3.client({service!r}).{operation}(**{arguments!r})"
        code = f"import boto3, json; print(json.dumps({call}, default=str))"
        env = environment(**self.env, AWS_DEFAULT_REGION="eu-west-1")
        return json.loads(
            subprocess.run([CLOUDS / "bin/python", "-c", code], env=env, check=True, capture_output=True).stdout
        )

    def bucket(self, name):
        self.call("s3", "create_bucket", Bucket=name, CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
        return name

    def s3_writes(self):
        return re.findall(r"(?:PUT|DELETE) /\S+", self.log.read_text())


def terraform_test(stack, tests, tmp_path):
    """Run a file of tests/clouds with `terraform test`, which checks against the real provider's schema."""
    folder = shutil.copytree(ROOT / "terraform" / stack, tmp_path / stack, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/clouds" / tests, folder)
    run_command("terraform", "init", *(f"-plugin-dir={path}" for path in PLUGINS), cwd=folder)
    output = run_command("terraform", "test", cwd=folder).output
    assert f"{(folder / tests).read_text().count('run ')} passed, 0 failed" in output
