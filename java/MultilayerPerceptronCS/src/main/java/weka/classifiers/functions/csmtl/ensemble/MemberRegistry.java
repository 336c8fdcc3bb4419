package weka.classifiers.functions.csmtl.ensemble;

import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.boosting.BoostingMember;
import weka.classifiers.functions.csmtl.ensemble.member.forest.PooledForestMember;
import weka.classifiers.functions.csmtl.ensemble.member.forest.TaskForestMember;
import weka.classifiers.functions.csmtl.ensemble.member.gp.GaussianProcessMember;
import weka.classifiers.functions.csmtl.ensemble.member.gp.StandardizedProcessMember;
import weka.classifiers.functions.csmtl.ensemble.member.gp.WarpedProcessMember;
import weka.classifiers.functions.csmtl.ensemble.member.linear.BaseRateMember;
import weka.classifiers.functions.csmtl.ensemble.member.linear.LinearMember;
import weka.classifiers.functions.csmtl.ensemble.member.linear.QuadraticMember;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.MlpMember;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.ScreenedMlpMember;
import weka.classifiers.functions.csmtl.ensemble.member.rules.RuleMember;

/** The members of the ensemble. Stored models refer to them by name. */
public final class MemberRegistry {
  public static final List<MemberTrainer> MEMBERS =
      List.of(
          new BaseRateMember(),
          new LinearMember(),
          new QuadraticMember(),
          new RuleMember(),
          new MlpMember(),
          new ScreenedMlpMember(),
          new GaussianProcessMember(),
          new StandardizedProcessMember(),
          new WarpedProcessMember(),
          new BoostingMember(),
          new PooledForestMember(),
          new TaskForestMember());

  private MemberRegistry() {}

  static Optional<MemberTrainer> find(String name) {
    return MEMBERS.stream().filter(member -> member.getName().equals(name)).findAny();
  }
}
