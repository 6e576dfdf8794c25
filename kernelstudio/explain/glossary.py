"""The glossary: what each term means, for the tooltips, the lessons and the manual."""

from typing import NamedTuple

from kernelstudio.i18n import tr_noop


class Term(NamedTuple):
    """A term in English. `tr` translates each of its parts."""

    name: str
    meaning: str
    # The other ways in which the app writes it, with semicolons between them. A spelling need
    # not be listed again for its plural, or with its first letter in the other case.
    also: str = ""


_BASICS = (
    Term(
        tr_noop("Study"),
        tr_noop(
            "The document that you work on in this app. It holds your points, the model and its"
            " settings, your notes and your scenes. You can save it as one file."
        ),
        tr_noop("studies"),
    ),
    Term(
        tr_noop("Feature"),
        tr_noop(
            "A number that describes a point, such as its length. The features x1 and x2 are the"
            " two axes of the original space. In a table, the features are the input columns."
        ),
    ),
    Term(
        tr_noop("Class label"),
        tr_noop(
            "The group that a point belongs to. With two classes, the label y is +1 or −1. A"
            " classifier learns to predict the class from the features."
        ),
        tr_noop("class"),
    ),
    Term(
        tr_noop("Category"),
        tr_noop(
            "A value that is a name and not an amount, such as “red” in a column of colours. A"
            " model needs numbers, so the app turns such a column into features that are 0 or 1."
        ),
        tr_noop("categories; categorical"),
    ),
    Term(
        tr_noop("Decision function"),
        tr_noop(
            "The function f(x) that the model learns. A classifier predicts the class +1 where"
            " f(x) > 0, and the class −1 elsewhere. A regression predicts the value f(x)."
        ),
        tr_noop("decision value; f(x)"),
    ),
    Term(
        tr_noop("Decision boundary"),
        tr_noop(
            "The line or curve where the predicted class changes. With two classes, it is where"
            " f(x) = 0."
        ),
        tr_noop("boundary; boundaries"),
    ),
    Term(
        tr_noop("Hyperplane"),
        tr_noop(
            "A flat boundary, w·x + b = 0. It is a straight line in two dimensions, and a plane"
            " in three. The weight vector w sets its direction, and the bias b shifts it."
        ),
        tr_noop("weight vector; bias"),
    ),
    Term(
        tr_noop("Linearly separable"),
        tr_noop(
            "Two classes are linearly separable if a straight line, or a hyperplane, can have all"
            " of one class on one side and all of the other class on the other side. The status"
            " line says this of the original space. Classes that are not linearly separable may be"
            " separable after a lift, or with a kernel."
        ),
        tr_noop("separable"),
    ),
    Term(
        tr_noop("Convex hull"),
        tr_noop(
            "The shape that a rubber band would make around a set of points. If the convex hulls"
            " of two classes touch or overlap, no straight line can separate the classes."
        ),
    ),
    Term(
        tr_noop("Conflicting point"),
        tr_noop(
            "When no boundary can separate two classes, a few points are enough to prove it."
            " These are the conflicting points: the convex hulls that they make for the two"
            " classes meet."
        ),
    ),
    Term(
        tr_noop("Misclassified"),
        tr_noop("A point is misclassified if the model predicts another class than its own."),
    ),
    Term(
        tr_noop("Tied point"),
        tr_noop(
            "A point at which two classes are equally good predictions, because f(x) = 0 or"
            " because their votes are equal. The app then chooses by a fixed rule."
        ),
        tr_noop("tie; tied votes"),
    ),
    Term(
        tr_noop("Perceptron"),
        tr_noop(
            "A simple classifier that moves its boundary towards one misclassified point at a"
            " time. It stops when every point is on its correct side, so it never converges if"
            " the classes are not separable."
        ),
    ),
    Term(
        tr_noop("XOR"),
        tr_noop(
            "Four points at the corners of a square, where opposite corners have the same class."
            " It is the classic example that no straight line can separate."
        ),
    ),
)

_MARGINS = (
    Term(
        tr_noop("Support vector machine"),
        tr_noop(
            "A classifier that chooses the boundary with the widest margin. It is called an SVM"
            " for short."
        ),
        tr_noop("SVM"),
    ),
    Term(
        tr_noop("Margin"),
        tr_noop(
            "The distance from the decision boundary to the dashed margin line on each side, where"
            " f(x) = ±1. A point is inside the margin if it is between the two margin lines. The"
            " margin equals 1/‖w‖, but some books count both sides and use 2/‖w‖. It is measured"
            " in the feature space, so with a lift or a kernel it differs from the gap that you"
            " see in the original space."
        ),
        tr_noop("margin line"),
    ),
    Term(
        tr_noop("Support vector"),
        tr_noop(
            "A training point that the solution depends on. The pictures draw a ring around it."
            " If you delete all the other points, an SVM finds the same solution."
        ),
        "SV",
    ),
    Term(
        tr_noop("Hard margin"),
        tr_noop(
            "An SVM that allows no point inside the margin or on the wrong side. It has no"
            " solution if the classes are not separable."
        ),
        tr_noop("hard-margin SVM; hard-margin"),
    ),
    Term(
        tr_noop("Soft margin"),
        tr_noop(
            "An SVM that allows points inside the margin or on the wrong side, and counts a"
            " penalty for each such point. The parameter C sets the size of the penalty."
        ),
        tr_noop("soft-margin SVM; soft-margin"),
    ),
    Term(
        tr_noop("Slack"),
        tr_noop(
            "How far a point is on the wrong side of its margin line: ξ = max(0, 1 − y·f(x))."
            " The slack is 0 outside the margin, and more than 1 beyond the decision boundary."
        ),
        tr_noop("slack variable; ξ"),
    ),
    Term(
        "C",
        tr_noop(
            "The penalty for errors on the training points. A large C fits those points closely,"
            " with a narrow margin. A small C accepts more errors, and gives a simpler model."
        ),
    ),
    Term(
        tr_noop("Functional margin"),
        tr_noop(
            "A point's label times its decision value, y·f(x). It is negative on the wrong side"
            " of the boundary, 1 on the point's margin line, and more than 1 outside the margin."
        ),
        tr_noop("y·f(x); y·f"),
    ),
    Term(
        tr_noop("Loss"),
        tr_noop(
            "The penalty that a model counts for one training point. An SVM uses the hinge loss,"
            " max(0, 1 − y·f(x)), which is 0 for every point outside the margin."
        ),
        tr_noop("hinge loss; loss function"),
    ),
    Term(
        tr_noop("Lagrange multiplier"),
        tr_noop(
            "A number λ for each training point, which says how much that point counts in the"
            " solution. The support vectors have λ > 0, and all the other points have λ = 0."
        ),
        tr_noop("multiplier; λ"),
    ),
    Term(
        tr_noop("Dual problem"),
        tr_noop(
            "The primal problem of an SVM finds w and b. The dual problem gives the same model,"
            " but finds a multiplier for each point. The dual uses only dot products of the"
            " points, so a kernel can replace them."
        ),
        tr_noop("dual; primal problem; primal"),
    ),
    Term(
        tr_noop("Objective"),
        tr_noop(
            "The quantity that training makes as small or as large as possible. The primal"
            " objective of an SVM is ½‖w‖² plus C times the total slack."
        ),
        tr_noop("primal objective; dual objective"),
    ),
    Term(
        tr_noop("Duality gap"),
        tr_noop(
            "The primal objective minus the dual objective. It is 0 at the optimal solution, so a"
            " gap near 0 shows that the solution is correct."
        ),
    ),
    Term(
        tr_noop("KKT conditions"),
        tr_noop(
            "The test that a solution is optimal, named after Karush, Kuhn and Tucker. Each point"
            " must have y·f ≥ 1 if λ = 0, y·f ≤ 1 if λ = C, and y·f = 1 if λ is in between."
        ),
        tr_noop("KKT"),
    ),
    Term(
        tr_noop("SMO"),
        tr_noop(
            "Sequential minimal optimisation. It solves the dual problem by improving two"
            " multipliers at a time, until the KKT conditions hold."
        ),
    ),
)

_KERNELS = (
    Term(
        tr_noop("Lift"),
        tr_noop(
            "A rule φ that gives each point new features, such as a height h. Classes that no"
            " line can separate may be separable by a plane after the lift. Textbooks call it a"
            " feature map."
        ),
        tr_noop("feature map; φ"),
    ),
    Term(
        tr_noop("Original space"),
        tr_noop("The points as they were given, before any lift or kernel."),
        tr_noop("input space"),
    ),
    Term(
        tr_noop("Feature space"),
        tr_noop(
            "The space that the points are in after a lift φ. It is also called the lifted space."
            " The boundary is flat there, even when it is curved in the original space. A kernel's"
            " feature space can have infinitely many dimensions."
        ),
        tr_noop("lifted space"),
    ),
    Term(
        tr_noop("Projection"),
        tr_noop(
            "A picture of a space that has too many dimensions to draw. It keeps a few directions,"
            " as a shadow does. The axis “along w” is the direction in which f(x) grows fastest."
            " The share of the variance says how much of the points' spread the picture keeps."
        ),
        tr_noop("along w"),
    ),
    Term(
        tr_noop("Dot product"),
        tr_noop(
            "Multiply two vectors feature by feature, and add the results: x·z = x1 z1 + x2 z2."
        ),
    ),
    Term(
        tr_noop("Kernel"),
        tr_noop(
            "A function κ(x, z) that gives the dot product of two points x and z after a lift,"
            " without computing the lift. This shortcut is the kernel trick. It lets a model with"
            " a flat boundary learn a curved one."
        ),
        tr_noop("kernel trick; κ"),
    ),
    Term(
        tr_noop("Linear kernel"),
        tr_noop(
            "The ordinary dot product, κ(x, z) = x·z. It lifts nothing, so the boundary is a"
            " straight line or a hyperplane."
        ),
        tr_noop("Kernel: Linear"),
    ),
    Term(
        tr_noop("Gaussian kernel"),
        tr_noop(
            "The kernel κ(x, z) = exp(−γ‖x − z‖²), also called the RBF kernel. It is near 1 for"
            " points that are close together, and near 0 for points that are far apart."
        ),
        tr_noop("Gaussian; RBF"),
    ),
    Term(
        tr_noop("Laplacian kernel"),
        tr_noop(
            "The kernel κ(x, z) = exp(−γ‖x − z‖). It is like the Gaussian kernel, but it has a"
            " sharp peak where the two points meet."
        ),
        tr_noop("Laplacian"),
    ),
    Term(
        tr_noop("Sigmoid kernel"),
        tr_noop(
            "The function κ(x, z) = tanh(γ x·z + coef0), which comes from neural networks. On"
            " most points it is not a valid kernel."
        ),
        tr_noop("Sigmoid"),
    ),
    Term(
        tr_noop("Polynomial kernel"),
        tr_noop(
            "A kernel whose features are products of the original features, such as x1² and"
            " x1·x2. Its degree is the highest power, and coef0 is the constant that it adds to"
            " the dot product."
        ),
        tr_noop("polynomial; coef0"),
    ),
    Term(
        "γ",
        tr_noop(
            "The scale of a kernel, called gamma. In the Gaussian kernel, a large γ lets each"
            " point affect only its close neighbours, so the boundary can bend tightly. A small γ"
            " gives a smooth boundary."
        ),
        tr_noop("gamma"),
    ),
    Term(
        "σ",
        tr_noop(
            "The width of a bell curve, called sigma. A large σ makes the curve wide. For the"
            " Gaussian kernel, γ = 1/(2σ²)."
        ),
    ),
    Term(
        tr_noop("Gram matrix"),
        tr_noop(
            "The table K of the kernel's values for every pair of training points. It is also"
            " called the kernel matrix."
        ),
        tr_noop("Gram matrices; kernel matrix"),
    ),
    Term(
        tr_noop("Mercer's condition"),
        tr_noop(
            "A function is a valid kernel only if every Gram matrix that it gives is symmetric"
            " and positive semi-definite, which means that no eigenvalue is negative. Otherwise"
            " no lift gives its values as dot products."
        ),
        tr_noop("positive semi-definite; valid kernel; indefinite"),
    ),
    Term(
        tr_noop("Eigenvalue"),
        tr_noop(
            "A number that says how much a matrix stretches one of its special directions. In"
            " kernel PCA, the eigenvalues measure how much the points vary along each component."
        ),
    ),
    Term(
        tr_noop("Labelling"),
        tr_noop(
            "One way to give a class to every point. With two classes, 4 points have 16 labellings."
        ),
    ),
    Term(
        tr_noop("Cover's theorem"),
        tr_noop(
            "If you give points random class labels, the classes are more likely to be linearly"
            " separable when the points have more dimensions. This is why a lift helps."
        ),
    ),
    Term(
        tr_noop("Coefficient"),
        tr_noop(
            "The number that multiplies one training point's kernel function in f(x). For an SVM,"
            " it is the point's multiplier times its label."
        ),
    ),
    Term(
        tr_noop("Representer theorem"),
        tr_noop(
            "The solution of a kernel model is a weighted sum of kernel functions, one for each"
            " training point, plus the bias b."
        ),
    ),
)

_MODELS = (
    Term(
        tr_noop("Logistic regression"),
        tr_noop(
            "A classifier that turns f(x) into the probability of the class +1. Its loss is never"
            " exactly 0, so every training point counts in the solution."
        ),
    ),
    Term(
        tr_noop("Least-squares classifier"),
        tr_noop(
            "A classifier that fits f(x) to the labels +1 and −1, by making the squared errors"
            " small."
        ),
    ),
    Term(
        tr_noop("Regression"),
        tr_noop("Predicting a number instead of a class. The true number y is called the target."),
        tr_noop("target"),
    ),
    Term(
        tr_noop("Residual"),
        tr_noop("A regression's error at one point: the target minus the prediction, y − f(x)."),
    ),
    Term(
        tr_noop("Support vector regression"),
        tr_noop(
            "A regression, SVR for short, that ignores errors smaller than ε. Those errors lie in"
            " a tube around the curve. Only points on or outside the tube can be support vectors."
        ),
        tr_noop("SVR; tube; ε"),
    ),
    Term(
        tr_noop("Kernel ridge regression"),
        tr_noop(
            "A regression that minimises the squared errors plus α‖w‖². A large α gives a"
            " smoother curve that stays nearer to 0."
        ),
        tr_noop("kernel ridge; α"),
    ),
    Term(
        tr_noop("One-class SVM"),
        tr_noop(
            "A model that draws a boundary around most of the points, and needs no labels. The"
            " parameter ν is the largest fraction of the training points that it may leave outside."
        ),
        tr_noop("ν"),
    ),
    Term(
        tr_noop("Outlier"),
        tr_noop(
            "A point that is far from the others of its kind. For the one-class SVM, an outlier is"
            " a point outside the boundary, and an inlier is a point inside it."
        ),
        tr_noop("inlier"),
    ),
    Term(
        tr_noop("Principal component"),
        tr_noop(
            "A direction in which the points vary most. Principal component analysis (PCA) finds"
            " these directions in order, and kernel PCA finds them in a kernel's feature space."
        ),
        tr_noop("kernel PCA; PCA; component"),
    ),
    Term(
        tr_noop("Binary classifier"),
        tr_noop(
            "A classifier for two classes. With more classes, the app trains several binary"
            " classifiers and combines their answers."
        ),
    ),
    Term(
        tr_noop("One-vs-one"),
        tr_noop(
            "One binary classifier is trained for each pair of classes. Each classifier votes, and"
            " the class with the most votes wins."
        ),
    ),
    Term(
        tr_noop("One-vs-rest"),
        tr_noop(
            "One binary classifier is trained for each class, against all the other classes"
            " together. The class with the largest f(x) wins."
        ),
    ),
)

_EVALUATION = (
    Term(
        tr_noop("Training point"),
        tr_noop("A point that the model learns from. In a table, each row is one point."),
        tr_noop("training row; training set"),
    ),
    Term(
        tr_noop("Test point"),
        tr_noop(
            "A point that is kept out of training. The model has not seen it, so it shows how"
            " well the model predicts new data."
        ),
        tr_noop("test row; test set; held-out; held out"),
    ),
    Term(
        tr_noop("Cross-validation"),
        tr_noop(
            "The points are split into parts, called folds. The model is trained once for each"
            " fold, on all the other folds, and is tested on that fold. So every point is tested"
            " once."
        ),
        tr_noop("cross-validated; fold"),
    ),
    Term(
        tr_noop("Overfitting"),
        tr_noop(
            "A model overfits when it learns the noise in its training points. It does well on"
            " those points, but badly on new ones."
        ),
        tr_noop("overfit"),
    ),
    Term(
        tr_noop("Underfitting"),
        tr_noop(
            "A model underfits when it is too simple for the data. It does badly even on its"
            " training points."
        ),
        tr_noop("underfit"),
    ),
    Term(
        tr_noop("Standardising"),
        tr_noop(
            "Shifting and scaling each feature so that its mean is 0 and its standard deviation"
            " is 1. Then a feature does not count for more only because its numbers are larger."
        ),
        tr_noop("standardise; standardised"),
    ),
    Term(
        tr_noop("Missing value"),
        tr_noop(
            "An empty cell in a table. The app can skip its row, or fill the cell with the"
            " column's median or its most common category."
        ),
    ),
    Term(
        tr_noop("Class weight"),
        tr_noop(
            "A number that multiplies the penalty of every point in a class. Balanced weights"
            " make a small class count as much as a large one."
        ),
    ),
    Term(
        tr_noop("Slice"),
        tr_noop(
            "A flat cut through a space of more than two features, so that it can be drawn. Most"
            " points are not in the slice, so a point can appear in the region of a class that the"
            " model does not predict for it."
        ),
        tr_noop("2-D slice; fitted plane; principal plane"),
    ),
    Term(tr_noop("Accuracy"), tr_noop("The fraction of the points that get their true class.")),
    Term(
        tr_noop("Rounding error"),
        tr_noop(
            "A computer keeps only about 16 digits of each number, so its arithmetic is slightly"
            " inexact. This matters when very large and very small numbers are combined."
        ),
        tr_noop("computer's precision; double precision; single precision"),
    ),
    Term(
        tr_noop("Baseline"),
        tr_noop(
            "The score that you get with no model, by always predicting the most common class, or"
            " the mean target. A useful model does better than the baseline."
        ),
    ),
    Term(
        tr_noop("Confusion matrix"),
        tr_noop(
            "A table that counts the points by their true class and their predicted class. The"
            " correct predictions are on its diagonal."
        ),
    ),
    Term(
        tr_noop("Precision"),
        tr_noop("Of the points that were predicted as a class, the fraction that belong to it."),
    ),
    Term(
        tr_noop("Recall"),
        tr_noop("Of the points that belong to a class, the fraction that were predicted as it."),
    ),
    Term(
        "F1",
        tr_noop(
            "The harmonic mean of precision and recall. It is high only if both of them are high."
        ),
    ),
    Term(
        tr_noop("ROC curve"),
        tr_noop(
            "A curve that shows the true positive rate against the false positive rate, as the"
            " threshold on f(x) moves. The area under it (AUC) is 1 for a perfect classifier, and"
            " 0.5 for guessing."
        ),
        tr_noop("ROC; AUC"),
    ),
    Term(
        tr_noop("RMS error"),
        tr_noop(
            "The root mean square error of a regression. It is the typical size of a residual, in"
            " the units of the target."
        ),
        tr_noop("RMSE; root mean square error"),
    ),
    Term(
        "R²",
        tr_noop(
            "The fraction of the target's variance that a regression explains. It is 1 for"
            " perfect predictions, and 0 for predictions that are no better than the mean."
        ),
    ),
)

# The terms under the headings that the manual gives them.
GLOSSARY = {
    tr_noop("Points and boundaries"): _BASICS,
    tr_noop("Margins and support vectors"): _MARGINS,
    tr_noop("Lifts and kernels"): _KERNELS,
    tr_noop("Other models"): _MODELS,
    tr_noop("Evaluating a model"): _EVALUATION,
}
