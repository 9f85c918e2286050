data "aws_caller_identity" "this" {}

# It holds the cluster's keys, so it is private and keeps old versions.
resource "aws_s3_bucket" "state" {
  bucket = coalesce(var.state_bucket, "kops-${replace(var.cluster_name, ".", "-")}-${data.aws_caller_identity.this.account_id}")

  # The bucket is this cluster's alone, and its old versions would otherwise outlast the cluster and block the destroy.
  force_destroy = true
}

resource "aws_s3_bucket_versioning" "state" {
  bucket = aws_s3_bucket.state.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_public_access_block" "state" {
  bucket                  = aws_s3_bucket.state.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}
